"""Tool results as a model sees them. A large one stays in its step, and is read back by id."""

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from infrastructure.refusals import Refusal
from infrastructure.text import fold

Shape = TypeVar("Shape", bound=BaseModel)

LARGE, PAGE = 3000, 2400
"""In characters. A page is smaller, so that reading one back never makes another large result."""

_FACT = re.compile(r"[#$€£¥]?[A-Za-z_-]{0,20}\d[\w-]{0,40}(?:[.,]\d{1,3}){0,4}", re.ASCII)
_DIGIT = re.compile("[0-9]")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?:[T ][\d:.]{4,15}Z?)?|\d\d?:\d\d(?::[\d.]{2,9})?")
_COUNT = re.compile(r"\d{1,2}x?")


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def shown(result: dict[str, Any], result_id: str) -> str:
    """The result, or if it is large its key fields, cut until they fit."""
    text = as_text(result)
    for items, letters in ((8, 200), (4, 100), (2, 60), (1, 30)):
        if len(text) <= LARGE:
            break
        note = {"result_id": result_id, "note": "Shortened. read_result has the rest."}
        text = as_text(note | _cut(result, items, letters))
    return text if len(text) <= LARGE else as_text(note)


def part_of(whole: Any, field: str, find: str, offset: int) -> dict[str, Any]:
    value = whole
    for key in filter(None, field.split(".")):
        if isinstance(value, list) and key.isdecimal() and len(key) < 9 and int(key) < len(value):
            value = value[int(key)]
        elif isinstance(value, dict) and key in value:
            value = value[key]
        else:
            there = ", ".join(value) if isinstance(value, dict) else "no named fields"
            raise Refusal("no_such_field", f"There is no field {key}.", f"It has: {there[:300]}.")
    text = "\n".join(_lines_with(value, find)) if find else as_text(value)
    page = text[offset : offset + PAGE]
    while len(as_text([page])) > PAGE:  # Escaping makes JSON within JSON longer.
        page = page[: len(page) * 9 // 10]
    end = offset + len(page)
    return {"text": page} | ({"next_offset": end, "length": len(text)} if end < len(text) else {})


def parsed(shape: type[Shape], text: str) -> Shape | None:
    """The JSON object that a model was asked for, wherever it stands. None for nonsense."""
    try:
        return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        return None


def values_in(value: Any) -> Iterator[str]:
    """Without the keys, which all results of one tool share."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from values_in(item)
    else:
        yield str(value)


def facts_in(text: str) -> list[str]:
    """Its ids and amounts, in order. Dates, times and small counts are neither."""
    words = _MOMENT.sub(" ", unicodedata.normalize("NFKC", text)).split()
    # The pattern cannot skip ahead to a digit, and most words have none.
    found = _FACT.findall(" ".join(filter(_DIGIT.search, words)))
    return list(dict.fromkeys(fact for fact in found if not _COUNT.fullmatch(fact)))


def _cut(value: Any, items: int, letters: int) -> Any:
    if isinstance(value, dict):
        return {key: _cut(item, items, letters) for key, item in list(value.items())[: 8 * items]}
    if isinstance(value, list):
        more = [f"… {len(value) - items} more"] if len(value) > items else []
        return [_cut(item, items, letters) for item in value[:items]] + more
    is_long = isinstance(value, str) and len(value) > letters
    return f"{value[:letters]}…" if is_long else value


def _lines_with(value: Any, find: str) -> Iterator[str]:
    if isinstance(value, dict) and any(isinstance(item, dict | list) for item in value.values()):
        for item in value.values():
            yield from _lines_with(item, find)
    elif isinstance(value, list):
        for item in value:
            yield from _lines_with(item, find)
    else:
        lines = (
            re.split(r"\n|(?<=[.。])\s*(?=\D)", value)
            if isinstance(value, str)
            else [as_text(value)]
        )
        yield from (line for line in lines if fold(find) in fold(line))
