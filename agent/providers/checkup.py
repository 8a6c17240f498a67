"""The connection test: what the loop needs of a service, tried for real with no customer's data."""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from agent.providers import client, service
from agent.providers.answers import Answer, ChatMessage, ModelFailed
from agent.providers.service import Service

CONTEXT = 8000
"""In tokens, of which each word of the filler is at least one."""
FILLER = "the day is long and the road is wide so "
TOOL = {
    "name": "report_code",
    "description": "Report the code that you were given.",
    "parameters": {
        "type": "object",
        "properties": {"code": {"type": "string"}},
        "required": ["code"],
    },
}


@dataclass(frozen=True)
class Finding:
    name: str
    passed: bool
    detail: str


def run() -> list[Finding]:
    """It works with the model switched off, so that a service can be tried before it is used."""
    current, findings = service.current(), []
    if current.model or not current.small_model:
        findings.append(_tried(_("Tool calls"), _calls_a_tool, current))
        if findings[0].passed:
            findings.append(_tried(_("Context length"), _holds_a_long_prompt, current))
    if current.small_model:
        findings.append(_tried(_("Small model"), _small_model_answers, current))
    return findings


def _tried(name: str, check: Callable[[Service], str], current: Service) -> Finding:
    try:
        return Finding(name, True, check(current))
    except ModelFailed as failure:
        return Finding(name, False, str(failure))


def _calls_a_tool(current: Service) -> str:
    code, messages = _task()
    answer = client.ask_of(current, messages, [TOOL])
    if not answer.message.get("tool_calls"):
        raise ModelFailed(_("It answered in words instead of calling the tool."))
    if not _reports(answer, code):
        raise ModelFailed(_("It made a tool call, but not the one that was asked for."))
    # Services that want their reasoning sent back fail only on this second turn.
    results = [
        {"role": "tool", "tool_call_id": call["id"], "content": "Received."}
        for call in answer.message["tool_calls"]
    ]
    client.ask_of(current, [*messages, answer.message, *results], [TOOL])
    return _("%s called the tool and took its result.") % answer.model


def _holds_a_long_prompt(current: Service) -> str:
    code, messages = _task(FILLER * (CONTEXT // len(FILLER.split())))
    answer = client.ask_of(current, messages, [TOOL])
    if answer.prompt_tokens < CONTEXT:
        raise ModelFailed(
            _("It read %(read)s tokens of over %(sent)s. Give it a longer context.")
            % {"read": answer.prompt_tokens, "sent": CONTEXT}
        )
    if not _reports(answer, code):
        raise ModelFailed(
            _("It lost the start of a prompt of %s tokens. Its context may be too short.") % CONTEXT
        )
    return _("It recalled the start of a prompt of over %s tokens.") % CONTEXT


def _small_model_answers(current: Service) -> str:
    answer = client.ask_of(current, [{"role": "user", "content": "Say OK."}], small=True)
    return _("%s answered.") % answer.model


def _task(filler: str = "") -> tuple[str, list[ChatMessage]]:
    code = str(10_000 + secrets.randbelow(90_000))
    text = render_to_string("prompts/checkup.txt", {"code": code, "filler": filler}).strip()
    return code, [{"role": "user", "content": text}]


def _reports(answer: Answer, code: str) -> bool:
    functions = [call["function"] for call in answer.message.get("tool_calls", [])]
    try:
        return any(
            each["name"] == TOOL["name"] and str(json.loads(each["arguments"])["code"]) == code
            for each in functions
        )
    except (ValueError, LookupError, TypeError, RecursionError):
        return False
