"""Amounts and counts, however they are written. Nothing is rounded, and nothing is guessed."""

import re
from decimal import Decimal
from functools import cache, lru_cache

from babel import Locale
from django.utils.translation import gettext as _

from infrastructure import money
from tickets.imports.sheets.cells import Cell, narrow, shortened, shown
from tickets.imports.sheets.results import Unreadable

POINT, COMMA = "point", "comma"
_USUAL = re.compile(r"[0-9]{1,12}\.[0-9]{2}")
_EXPONENT = re.compile(r"-?\d(?:[.,](\d{1,20}))?E([+-]\d\d?)", re.IGNORECASE)
_SIGNED = re.compile(r"(-?)([^\d.,()-]*)(-?)([\d.,](?:[\d.,'’ ]*\d)?)(?:[.,]-)?([^\d()-]*)")
_SHAPES = {
    POINT: re.compile(r"(\d*|[1-9]\d{0,2}(?:[,'’ ]\d{2,3})*[,'’ ]\d{3})(?:\.(\d+))?"),
    COMMA: re.compile(r"(\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,(\d+))?"),
}
_KRONER = {"SEK", "NOK", "DKK", "ISK"}
_ALSO = {"¥": {"CNY", "JPY"}, "元": {"CNY"}, "RMB": {"CNY"}, "人民币": {"CNY"}, "円": {"JPY"}}
_ALSO |= {"KR": _KRONER, "ZŁ": {"PLN"}, "KČ": {"CZK"}, "FR": {"CHF"}, "EURO": {"EUR"}}
_DOLLARS = {"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP"}


@lru_cache(maxsize=8192)
def amounts(cell: Cell) -> tuple[dict[str, Decimal], frozenset[str]]:
    """What it means under each decimal mark that fits, and the currencies that its sign allows."""
    if not isinstance(cell, str):
        return dict.fromkeys(_SHAPES, Decimal(str(cell))), frozenset()
    if _USUAL.fullmatch(cell):
        return {POINT: Decimal(cell)}, frozenset()
    written = narrow(cell).replace("−", "-").removeprefix("+")
    if power := _EXPONENT.fullmatch(written):
        if int(power[2]) > len(power[1] or ""):  # 1.23E+05 may have been 123,456.
            raise shortened(written)
        return dict.fromkeys(_SHAPES, Decimal(written.replace(",", "."))), frozenset()
    if written.startswith("(") and written.endswith(")"):
        written = f"-{written[1:-1]}"
    parts = _SIGNED.fullmatch("0" if written == "-" else written) if len(written) < 50 else None
    meanings = {
        mark: Decimal(f"{parts[1] or parts[3]}0{_digits(shape[1])}.{shape[2] or 0}")
        for mark, pattern in _SHAPES.items()
        if parts and (shape := pattern.fullmatch(parts[4]))
    }
    signs = [currencies(sign) for sign in (parts[2], parts[5]) if sign.strip()] if parts else []
    allowed = frozenset.intersection(*signs) if signs else frozenset()
    if not meanings or (signs and not allowed):
        raise Unreadable(_("“%(value)s” is not a number.") % {"value": shown(cell)})
    return meanings, allowed


def currencies(sign: str) -> frozenset[str]:
    """Those that a code or a sign can stand for."""
    sign = narrow(sign).strip(" .").upper()
    return frozenset({sign} if money.is_currency(sign) else _signs().get(sign, ()))


def _digits(grouped: str) -> str:
    return "".join(filter(str.isdecimal, grouped))


@cache
def _signs() -> dict[str, set[str]]:
    english = {sign.upper(): {code} for code, sign in Locale("en").currency_symbols.items()}
    return english | _ALSO | {"$": _DOLLARS, "US$": {"USD"}, "$US": {"USD"}, "£GB": {"GBP"}}
