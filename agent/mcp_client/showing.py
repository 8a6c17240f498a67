"""A definition for an admin to judge: all that the model would read, and what has changed."""

import json
import unicodedata
from difflib import unified_diff

from agent.models import McpOffer

LONGEST_COMPARED = 2000
"""In lines, since comparing takes quadratic time."""


def parts_of(definition: str, *, sort_keys: bool = False) -> dict[str, str]:
    return {
        name: _visible(
            part
            if isinstance(part, str)
            else json.dumps(part, indent=2, ensure_ascii=False, sort_keys=sort_keys)
        )
        for name, part in json.loads(definition or "{}").items()
    }


def changes_in(offer: McpOffer) -> list[str]:
    """Lines that begin with a plus, a minus or a space."""
    if not offer.has_changed:
        return []
    before, after = _lines(offer.approved), _lines(offer.definition)
    if max(len(before), len(after)) > LONGEST_COMPARED:
        return [*(f"-{line}" for line in before), *(f"+{line}" for line in after)]
    lines = list(unified_diff(before, after, n=2))[3:]  # Without its heading and first place.
    return [" …" if line.startswith("@@") else line for line in lines]


def _lines(definition: str) -> list[str]:
    parts = sorted(parts_of(definition, sort_keys=True).items())
    return [line for name, text in parts for line in f"{name}: {text}".split("\n")]


def _visible(text: str) -> str:
    """Spells out the characters that a model reads and a browser does not show."""
    return "".join(ascii(each)[1:-1] if _is_hidden(each) else each for each in text)


def _is_hidden(character: str) -> bool:
    is_selector = unicodedata.name(character, "").startswith("VARIATION SELECTOR")
    return is_selector or (unicodedata.category(character)[0] == "C" and character not in "\n\t")
