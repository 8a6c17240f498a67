import re
import unicodedata

HAN = "\u3400-\u9fff"
_HAN = re.compile(f"[{HAN}]")
_LATIN_WORD = re.compile("[a-z]{2,}")
_TERM = re.compile(f"([{HAN}]+)|([^\\W_{HAN}]+)")
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")
_TYPOGRAPHY = str.maketrans("‘’`“”", "'''\"\"")


def fold(text: str) -> str:
    """Text as it is compared: one case, one width, plain quotes."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_TYPOGRAPHY)


def unaccented(word: str) -> str:
    return (
        word if word.isascii() else "".join(filter(str.isalnum, unicodedata.normalize("NFD", word)))
    )


def terms(text: str) -> list[str]:
    """Words and, since Chinese has no spaces, its overlapping pairs of characters."""
    found: list[str] = []
    for han, word in _TERM.findall(fold(text)):
        found += [han[at : at + 2] for at in range(max(1, len(han) - 1))] if han else [word]
    return found


def language_of(text: str) -> str | None:
    """`zh` or `en`; None where there are no words to go by."""
    han, latin = len(_HAN.findall(text)), len(_LATIN_WORD.findall(fold(text)))
    if not han and latin < 2:
        return None
    return "zh" if han >= latin else "en"


def one_line(text: str) -> str:
    """Also without what cannot be stored or sent: null characters and halves of a character."""
    return " ".join(_UNSTORABLE.sub(" ", text).split())
