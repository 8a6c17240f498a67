"""What text is found by. Changing these rules calls for `countersign reindex`."""

import re
from functools import lru_cache

from Stemmer import Stemmer

from infrastructure.text import HAN, fold, terms, unaccented

LONGEST_QUERY, LONGEST_TERM, SHORTEST_PHONE = 200, 100, 7

_LETTER = f"[^\\W_{HAN}]"
_ADDRESS = r"(?<![a-z0-9._+-])[a-z0-9._+-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){1,8}"
TOKEN = re.compile(f"{_ADDRESS}|[{HAN}]+|{_LETTER}+(?:[-_/]{_LETTER}+)*", re.IGNORECASE)
"""An email address, a run of Chinese, or a word with whatever is hyphenated to it."""
CHINESE = re.compile(f"[{HAN}]+")
_CODE = re.compile(r"\d{3}")
_LETTERS_OR_DIGITS = re.compile(r"\d+|[^\W\d_]+")
_PHONE = re.compile(r"\+?[0-9 ().-]+")
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")


def of_text(text: str) -> set[str]:
    """Every term by which this text can be found."""
    found: set[str] = set()
    for token in set(TOKEN.findall(fold(text))):
        found.update(_whole(token), _parts(token))
    return found


def of_query(query: str) -> set[str]:
    """The terms that a text must have to match. An address or a code must be there whole."""
    tokens = TOKEN.findall(_POSSESSIVE.sub("", fold(query[:LONGEST_QUERY])))
    return {term for token in tokens for term in _whole(token)}


def as_phone(text: str) -> str:
    """Its digits without a leading zero, if it is written like a phone number."""
    digits = re.sub("[^0-9]", "", fold(text)).lstrip("0")
    return digits if len(digits) >= SHORTEST_PHONE and _PHONE.fullmatch(fold(text)) else ""


def with_endings(text: str) -> str:
    """A phone number is also found without its country or area code."""
    digits = as_phone(text)
    return " ".join([text, *(digits[at:] for at in range(len(digits) - SHORTEST_PHONE + 1))])


def stem(word: str) -> str:
    word = word[:LONGEST_TERM]
    # Numbers have no ending to take off. They are many, and would drive the words from the cache.
    return word if word.isascii() and word[-1:].isdigit() else _stem(word)


def _whole(token: str) -> list[str]:
    if "@" in token:
        return [token[:LONGEST_TERM]]
    if CHINESE.match(token):
        return terms(token)
    if _CODE.search(token):
        # `ORD-1001` and `ord1001` are one order number.
        return ["".join(terms(token))[:LONGEST_TERM]]
    return [stem(word) for word in terms(token)]


def _parts(token: str) -> list[str]:
    if CHINESE.match(token):
        return list(token)
    if "@" in token or _CODE.search(token):
        return [stem(part) for part in terms(token) + _LETTERS_OR_DIGITS.findall(token)]
    return []


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(Stemmer("english", maxCacheSize=0).stemWord(unaccented(word)))
