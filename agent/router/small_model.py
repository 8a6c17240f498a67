"""A second opinion for when the classifier is unsure. Any answer but a list of intents is none."""

import json
import logging
import re
from dataclasses import dataclass

from django.template.loader import render_to_string

from agent.models import Intent
from agent.providers import client, privacy
from agent.router.understanding import MOST_INTENTS

logger = logging.getLogger(__name__)

LONGEST_SENT, LONGEST_ANSWER = 3000, 4000


@dataclass(frozen=True)
class Opinion:
    intents: list[str]
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: str = "0"


def ask(text: str, known: dict[str, Intent]) -> Opinion:
    added = [intent for intent in known.values() if not intent.is_built_in]
    messages = [
        {"role": "system", "content": render_to_string("prompts/route.txt", {"added": added})},
        {"role": "user", "content": privacy.masked(text)[-LONGEST_SENT:]},
    ]
    try:
        answer = client.ask(messages, small=True)
    except client.ModelFailed as failure:
        # Not its cause, in which the service may quote the message.
        logger.warning("The small model failed to route a message: %s", type(failure).__name__)
        return Opinion([])
    named = _named(answer.message.get("content", ""))
    is_sense = len(named) <= MOST_INTENTS and all(name in known for name in named)
    spent = answer.prompt_tokens, answer.completion_tokens, str(answer.cost)
    return Opinion(named if is_sense else [], *spent)


def _named(content: str) -> list[str]:
    # Models wrap JSON in fences and reasoning, so take the last list that they give.
    lists = re.findall(r'"intents"\s*:\s*(\[[^\[\]]*\])', content[-LONGEST_ANSWER:])
    try:
        return list(dict.fromkeys(map(str, json.loads(lists[-1])))) if lists else []
    except (ValueError, RecursionError):
        return []
