"""Inputs that are nearly right, which reach further into a parser than noise does.

FUZZ_CASES and FUZZ_SEED make a pass longer and different. See docs/security.md.
"""

import json
import os
from copy import deepcopy
from dataclasses import astuple, is_dataclass

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

CASES, SEED = int(os.environ.get("FUZZ_CASES", 25)), int(os.environ.get("FUZZ_SEED", 0))

MARKS = [*" \n\r\t-_=*>|#.,:;/\\@%&?!$+'\"()<[]{}`", "\r\n", "\n\n", "a", "A", "0", "1", "中", "。"]
# Digits that int() refuses, letters that grow or change when folded, and marks that are not seen.
ODD = [*"²٣①½Ⅷ１ßİﬁ㍿ﷺ\u0301\u200b\u202e\u2028\x85\x1c\x7f\ufeff😀"]
FIGURES = [
    "[" * 2000,
    "-1",
    "00",
    "1e999",
    "NaN",
    "9" * 25,
    "9" * 4400,
    "0." + "1" * 40,
    "0001-01-01",
    "31/02",
]
PIECES = st.sampled_from(MARKS) | st.sampled_from(ODD) | st.sampled_from(FIGURES)
BYTES = PIECES.map(str.encode) | st.sampled_from([b"\0", b"\xff", b"\xed\xa0\x80", b"\x81\x30"])
VALUES = st.sampled_from(
    [None, True, 0, -1, 1.5, 10**30, 1e308, "", [], {}, [None], [[]], {"a": {}}, "a\0", "\ud800"]
) | st.sampled_from([*FIGURES, "Infinity", "1e30", "x" * 300, "0001-01-01T00:00:00+14:00"])


def fuzz(*strategies, share=1.0, **named):
    """A slow target takes only a `share` of the cases."""
    limits = settings(
        max_examples=max(3, int(CASES * share)), suppress_health_check=list(HealthCheck)
    )
    return lambda test: seed(SEED)(limits(given(*strategies, **named)(test)))


@st.composite
def damaged(draw, *samples):
    """One of these texts or byte strings, with parts cut out, put in or taken from another."""
    sample = draw(st.sampled_from(samples))
    pieces, random = (
        BYTES if isinstance(sample, bytes) else PIECES,
        draw(st.randoms(use_true_random=True)),
    )
    for piece in draw(st.lists(st.none() | pieces, max_size=6)):
        if piece is None:
            other = random.choice(samples)
            piece = other[random.randint(0, len(other)) :][: random.randint(0, 60)]
        at = random.randint(0, len(sample))
        sample = sample[:at] + piece + sample[at + random.choice([0, 0, 1, 4, 20]) :]
    return sample


@st.composite
def reshaped(draw, *samples):
    """One of these JSON documents, with some of its values changed or left out."""
    root, random = (
        [deepcopy(draw(st.sampled_from(samples)))],
        draw(st.randoms(use_true_random=True)),
    )
    for value in draw(st.lists(st.just(...) | VALUES, min_size=1, max_size=3)):
        holder, key = random.choice(list(_places(root)))
        if value is not ...:
            holder[key] = deepcopy(value)
        elif holder is not root:
            del holder[key]
    return root[0]


def assert_storable(value):
    """PostgreSQL takes no null character, and neither database takes half of a surrogate pair."""
    text = json.dumps(astuple(value) if is_dataclass(value) else value, default=_plain)
    assert "\\u0000" not in text.replace("\\\\", "")
    json.dumps(json.loads(text), ensure_ascii=False).encode()


def _plain(value):
    return "" if isinstance(value, bytes) else str(value)


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])
