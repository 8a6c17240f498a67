"""Gives each personal detail a stand-in of its own kind, the same wherever it appears.

A stand-in still reads as a name, an address or a number, so that the case plays out as the
conversation did.
"""

import re
import string
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count

from agent.evaluation.capture import spotting
from infrastructure import masking
from infrastructure.text import HAN

NAMES = ("Alex", "Sample", "Robin", "Jordan", "Casey", "Morgan", "Taylor", "Quinn")
CHINESE_NAMES = ("张三", "李四", "王五", "赵六", "孙七", "周八")
EVERYDAY = re.compile(
    "will|may|mark|bill|grant|rose|hope|joy|art|pat|sue|rob|chase|max|page|case|long|young|white"
    "|black|brown|green|gray|grey|day|price|love|can|do|so|he|an|my|reading|bath|mobile|nice"
)
"""Names and towns that are also plain words, and so count only with a capital."""
PHONE_TAIL = 9

_ASCII = string.ascii_letters + string.digits + "@#+-._"
_NARROW = {ord(each) + 0xFEE0: each for each in _ASCII} | {ord("￥"): "¥"}
_LETTER = r"[a-z\dÀ-ɏΑ-ӿ]"
"""Of the scripts that put spaces between words."""
_ALONE = rf"(?<!{_LETTER})(?:{{}})(?!{_LETTER})"
_IS_CHINESE = re.compile(f"[{HAN}]").search
_LINK = (
    r"(?:https?://|www\.|(?<![a-z\d@.-])[a-z\d.-]{1,63}\.(?:com|net|org|me|cn)/)[!-~]*[a-z\d/=_-]"
)
_EMAIL = rf"(?:{_LETTER}|[._+'-]){{1,64}}(?:@| ?[(\[]at[)\]] ?)(?:{_LETTER}|[.-]){{1,255}}{_LETTER}"
_SUM = r"(?:[$€£¥]|\b(?:usd|eur|gbp|cny|rmb|jpy) )\d{1,7}(?:[.,]\d{1,3}){0,3}(?!\d)"
_MEASURE = (
    r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\d{1,4}(?:ml|k?g|[cm]m|w|v|mah|gb)"
    r"|\d{1,7}(?:,\d{3})*[.,]\d\d(?![.-]\d)"
    r"|\d{1,7}(?= ?(?:[元块円年]|[美欧日]元|dollars|euros|yen))"
)
_PHONE = r"\+?\(?\d(?:[ .()-]{0,2}\d){6,20}"
_CODE = r"(?=[a-z_-]{0,80}\d)[a-z\d][a-z\d_-]{3,200}"


@dataclass
class Known:
    """What the desk has on record about the people in a conversation."""

    names: list[str] = field(default_factory=list)
    emails: list[str] = field(default_factory=list)
    phones: list[str] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    """Order and tracking numbers."""
    kept: list[str] = field(default_factory=list)
    """What looks like a reference and is nobody's, such as a SKU."""


class StandIns:
    def __init__(self, known: Known, texts: Iterable[str]) -> None:
        """`texts` are all read first, since one may give away a name that another only uses."""
        texts = [text.translate(_NARROW) for text in texts]
        self._given: dict[tuple[str, str], str] = {}
        self._counts: Counter[str] = Counter()
        self._phones = {_digits(each)[-PHONE_TAIL:] for each in known.phones}
        self._references = {_digits(each) for each in known.references}
        everything = [*texts, *known.names, *known.emails, *known.references, *known.addresses]
        self._original = "\n".join(everything).casefold()
        found = [each for text in texts for each in spotting.addresses_in(text)]
        names = [*known.names, *(each for text in texts for each in spotting.names_in(text))]
        self._names = {*spotting.parts_of_names(names, known.emails)}
        written = [each.translate(_NARROW) for each in known.addresses]
        places = {*spotting.parts_of_addresses([*written, *found])}
        handles = {each for text in texts for each in spotting.handles_in(text)}
        birthdays = {each for text in texts for each in spotting.birthdays_in(text)}
        long = {each.lstrip("#") for each in known.references if len(each.lstrip("#")) > 2}
        short = {each.lstrip("#") for each in known.references} - long
        rules: list[tuple[str, Callable[[str], str]]] = [
            (_LINK, self.link),
            (_EMAIL, self.email),
            (_any_of(handles), lambda each: self._give("handle", each, "user_{}".format)),
            (_any_of(birthdays), lambda _each: "[date of birth]"),
            (_SUM, str),
            (_any_of(long) + r"(?![.,]\d\d\b|[元块])", self.reference),
            (rf"(?:(?<=#)|(?<=order )|(?<=订单)){_any_of(short)}", self.reference),
            (_any_of(known.kept), str),
            (_any_of(places), self._place),
            (_any_of(self._names), self._name),
            (_ALONE.format(_MEASURE), str),
            (_ALONE.format(_PHONE), self._numbers),
            (_ALONE.format(_CODE), self._code),
        ]
        self._replacers = [replace for _pattern, replace in rules]
        self._pattern = re.compile("|".join(f"({each})" for each, _replace in rules), re.IGNORECASE)

    def text(self, text: str) -> str:
        """In one pass, so that no stand-in is taken for a detail and replaced again."""
        text = masking.masked(
            text.translate(_NARROW), lambda number: "".join(number.groups) in self._references
        )
        return self._pattern.sub(
            lambda match: self._replacers[(match.lastindex or 1) - 1](match[0]), text
        )

    def email(self, address: str) -> str:
        return self._give("email", address, "customer{}@example.com".format)

    def link(self, url: str) -> str:
        return self._give("link", url, "https://example.com/{}".format)

    def reference(self, written: str) -> str:
        """A prefix stays, since customers quote a number both with it and without."""
        if re.fullmatch(r"\D{0,6}\d[\d -]*", written):
            return self._number(written)
        return self._give("reference", written.lstrip("#"), lambda at: f"REF{9000 + at}")

    def _code(self, word: str) -> str:
        return self.reference(word) if len(_digits(word)) > 3 or len(word) > 15 else word

    def _numbers(self, written: str) -> str:
        """Several order numbers in a row look like one phone number."""
        if self._references.issuperset(re.findall(r"\d+", written)):
            return re.sub(r"\d+", lambda match: self._number(match[0]), written)
        return self._number(written)

    def _number(self, written: str) -> str:
        digits = _digits(written)
        key = digits[-PHONE_TAIL:] if digits[-PHONE_TAIL:] in self._phones else digits
        # Ones of eleven digits start as a Chinese mobile number does.
        start = (1 if len(digits) == 11 else 7) * 10 ** (len(digits) - 1)
        self._give("number", key, lambda at: str(start + at))
        new = iter(self._given["number", key].rjust(len(digits), "0"))
        return re.sub(r"\d", lambda _match: next(new), written) + "".join(new)

    def _name(self, name: str) -> str:
        kind, pool = ("chinese name", CHINESE_NAMES) if _IS_CHINESE(name) else ("name", NAMES)
        if _IS_CHINESE(name):
            name = min((whole for whole in self._names if whole[1:] == name), default=name)
        return self._give(
            kind, name, lambda at: pool[(at - 1) % len(pool)] + "I" * ((at - 1) // len(pool))
        )

    def _place(self, part: str) -> str:
        if set(part.casefold().split()) <= {name.casefold() for name in self._names}:
            return " ".join(map(self._name, part.split()))
        if re.fullmatch(_PHONE, part):
            return self._number(part)
        if _IS_CHINESE(part):
            # With or without its province, it is the same place.
            street = re.search(r"..[路街道巷]\d+.*", part)
            part = street[0] if street else part
            return self._give("chinese street", part, "示例省示例市样本区样本路{}号".format)
        if not _digits(part):
            return self._give("town", part, lambda at: f"Exampleton {'I' * (at - 1)}".strip())
        if re.match(r"\d+\w? [^\W\d]{2}", part):
            return self._give("street", part, "{} Example Street".format)
        return self._give("postcode", part, "Exampleton EX{} 1AA".format)

    def _give(self, kind: str, original: str, make: Callable[[int], str]) -> str:
        key = kind, " ".join(original.casefold().split())
        if key not in self._given:
            taken = set(self._given.values())
            for at in count(self._counts[kind] + 1):
                if make(at) not in taken and make(at).casefold() not in self._original:
                    self._counts[kind], self._given[key] = at, make(at)
                    break
        return self._given[key]


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _any_of(phrases: Iterable[str]) -> str:
    def one(phrase: str) -> str:
        pattern = r"\s+".join(map(re.escape, phrase.split()))
        if EVERYDAY.fullmatch(phrase.casefold()):
            pattern = f"(?-i:{phrase.title()}|{phrase.upper()})"
        return pattern

    longest_first = sorted(filter(str.strip, phrases), key=lambda each: (-len(each), each))
    chinese = "|".join(one(each) for each in longest_first if _IS_CHINESE(each))
    others = "|".join(one(each) for each in longest_first if not _IS_CHINESE(each))
    return f"(?:{chinese or '(?!)'}|{_ALONE.format(others or '(?!)')})"
