"""Says what is wrong with a case in the terms of its file, and not of the library that reads it."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

MOST = 5
A_TABLE = "it should be a table of fields, as in { name = value }"
PLAINLY = {
    "extra_forbidden": "there is no such field",
    "missing": "it is missing",
    "string_type": 'it should be text, in "double quotes"',
    "string_pattern_mismatch": "it is empty",
    "list_type": "it should be a list: [one, another], or a heading in [[double brackets]]",
    "model_type": A_TABLE,
    "dict_type": A_TABLE,
}


def in_words(error: ValidationError) -> str:
    """The first of each field's, since a field that has two forms fails in both."""
    faults: dict[str, str] = {}
    for each in error.errors():
        faults.setdefault(*_fault(each))
    return "; ".join(": ".join(filter(None, each)) for each in list(faults.items())[:MOST])


def _fault(error: ErrorDetails) -> tuple[str, str]:
    cause = error.get("ctx", {}).get("error")
    steps = [str(step + 1) if isinstance(step, int) else step for step in error["loc"]]
    named = [step for step in steps if "constrained-str" not in step]  # The forms of a phrase.
    field = ".".join(filter(None, [*named, getattr(cause, "path", "")]))
    return field, str(cause or PLAINLY.get(error["type"], error["msg"]))
