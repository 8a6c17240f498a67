"""A cell without the wrapping that spreadsheets and shops put around it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from django.utils.translation import gettext as _

from infrastructure.exports import FORMULA
from infrastructure.text import fold
from tickets.imports.sheets.results import Unreadable

Cell = str | float
"""A float is a workbook's own fraction, which has no decimal mark to doubt."""
Rows = Iterator[tuple[int, Sequence[Cell]]]
"""With their numbers, counted as a spreadsheet does."""

NOTHING = {"null", "NULL", "n/a", "N/A", "nan", "NaN", "\\N", "0000-00-00 00:00:00"}
"""In the case that programs write, since Nan and Null are people's names."""
PADDING = " \t\r\n\xa0\u3000\u200b\ufeff\u202f\x1a\0"
_GUARD = re.compile(FORMULA.pattern.replace("(?=", "'(?=", 1) + r"|^'(?=[\d\s()-]+$)")
_SHORTENED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_AS_A_FIGURE = re.compile(r"(\d+)[.,]0|([1-9]\d{0,2}(?:[, '’]\d{3})+)")
_YES = {"true", "yes", "y", "1", "x", "是", "wahr", "ja", "vrai", "oui"}
_NO = {"false", "no", "n", "0", "否", "falsch", "nein", "faux", "non"}


def bare(cell: Cell) -> Cell:
    """Empty if it says nothing."""
    if not isinstance(cell, str):
        return cell
    cell = cell.strip(PADDING)
    if cell[:2] == '="' and cell[-1] == '"':
        cell = cell[2:-1].replace('""', '"').strip(PADDING)
    if cell[-2:] == ".0" and len(cell) > 6 and cell[:-2].isdecimal():
        return cell[:-2]  # A phone number or a postcode that some tool has held as a fraction.
    if "'" in cell:
        cell = _GUARD.sub("", cell)
    return "" if cell in NOTHING else cell


@lru_cache(maxsize=4096)
def gist(cell: Cell) -> str:
    """A header or a word, whatever its case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", fold(str(cell)))


def text(cell: Cell) -> str:
    written = unicodedata.normalize("NFC", str(cell))
    return written.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def narrow(cell: Cell) -> str:
    """With ordinary digits, signs and spaces."""
    return unicodedata.normalize("NFKC", str(cell)).removeprefix("'")


def identifier(cell: Cell) -> str:
    written = narrow(cell)
    if _SHORTENED.fullmatch(written):
        raise shortened(written)
    return written


def shortened(written: str) -> Unreadable:
    cause = _(
        "A spreadsheet has shortened this number to %(value)s, and its digits are lost. "
        "Export the file again, and import it without saving it in the spreadsheet."
    )
    return Unreadable(cause % {"value": written})


def order_number(cell: Cell) -> str:
    """Also where it was formatted as a figure: 1001.0, 1,001 or 1 001."""
    written = identifier(cell)
    figure = _AS_A_FIGURE.fullmatch(written)
    return (figure[1] or re.sub(r"\D", "", figure[2])) if figure else written


def yes_or_no(cell: Cell) -> bool:
    if gist(cell) not in _YES | _NO:
        raise Unreadable(_("“%(value)s” is neither yes nor no.") % {"value": shown(cell)})
    return gist(cell) in _YES


def shown(cell: Cell) -> str:
    """Short enough for a message."""
    written = " ".join(str(cell)[:200].split())
    return written if len(written) <= 60 else f"{written[:60]}…"
