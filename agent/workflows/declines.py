"""Why workflows decline, in words that are the same for every customer, so they can be counted."""

import re

from django.utils.text import Truncator

_QUOTED = re.compile(r"“[^”]*”")
_WITH_A_DIGIT = re.compile(r"(?<!\S)\S*?\d\S*?(?=[.,:;]?(?:\s|$))")


def in_general(cause: str) -> str:
    """Without its order numbers, amounts and names of goods."""
    return Truncator(_WITH_A_DIGIT.sub("…", _QUOTED.sub("“…”", cause[:400]))).chars(200)
