"""Counts prompt tokens the same way for every loop, with GPT-2's tokenizer from Hugging Face."""

import json
from functools import cache
from os.path import commonprefix

from tokenizers import Tokenizer


@cache
def _tokenizer():
    return Tokenizer.from_pretrained("openai-community/gpt2").compile()


def as_read(request):
    """In the order that providers read and cache it: tools, then messages."""
    parts = [
        json.dumps(tool["function"], separators=(",", ":")) for tool in request.get("tools", [])
    ]
    for message in request["messages"]:
        calls = (call["function"] for call in message.get("tool_calls", []))
        parts += [f"{message['role']}: {message.get('content') or ''}"]
        parts += [f"{call['name']}{call['arguments']}" for call in calls]
    return "\n".join(parts)


def tokens_in(text):
    return len(_tokenizer().encode(text).ids)


def total(requests):
    return sum(tokens_in(as_read(request)) for request in requests)


def cacheable(requests):
    """The tokens with which each request begins just as some earlier one did."""
    texts, shared = [], 0
    for text in map(as_read, requests):
        near = sorted([*texts, text])
        at = near.index(text)
        others = near[max(0, at - 1) : at] + near[at + 1 : at + 2]
        shared += max((tokens_in(commonprefix([text, other])) for other in others), default=0)
        texts.append(text)
    return shared


def plain_loop(policy, tools, messages):
    """Its requests: the policy, every tool and the whole history, for each answer."""
    history = [{"role": "system", "content": policy}, *messages]
    turns = (at for at, message in enumerate(history) if message["role"] == "assistant" and at > 1)
    return [{"tools": tools, "messages": history[:at]} for at in turns]
