"""Finds and reads cases. A case's name is its file's, without the ending."""

import fnmatch
import tomllib
from collections.abc import Collection, Mapping
from functools import lru_cache
from pathlib import Path

from django.utils.translation import gettext as _
from pydantic import ValidationError

from agent.evaluation import faults
from agent.evaluation.format import Case
from infrastructure.files import mirror
from infrastructure.refusals import Refusal, all_of

BUILT_IN = Path(__file__).parent / "cases"
OWN = "cases"
MOST_BYTES, MOST_KEPT, LONGEST_NAME = 2**20, 10_000, 100


def own_folder() -> Path:
    """Only for reading, since it may be a copy."""
    return mirror(OWN)


def files(*folders: Path) -> dict[str, Path]:
    """By default the built-in ones and the desk's own, which replace any of the same name."""
    found: dict[str, Path] = {}
    for folder in folders or (BUILT_IN, own_folder()):
        if folders and not folder.is_dir():
            raise Refusal("no_folder", _("%(folder)s is not a folder.") % {"folder": folder})
        here: dict[str, Path] = {}
        for path in sorted(folder.rglob("[!.]*.[tT][oO][mM][lL]")):
            if here.setdefault(path.stem, path) != path:
                raise _malformed(path, _("Another case has the same name."))
        found |= here
    return dict(sorted(found.items()))


def load(*folders: Path) -> dict[str, Case]:
    found = files(*folders)
    return dict(zip(found, all_of(read, found.values()), strict=True))


def pick(
    cases: Mapping[str, Case], names: Collection[str] = (), kind: str = "", language: str = ""
) -> dict[str, Case]:
    """A name may hold `*`. One that matches nothing is refused, so a slip cannot pass unseen."""
    named = set() if names else set(cases)
    for name in names:
        if not (matches := fnmatch.filter(cases, name)):
            raise Refusal("no_such_case", _("No case is called %(name)s.") % {"name": name})
        named.update(matches)
    return {
        name: case
        for name, case in cases.items()
        if name in named and kind in ("", case.kind) and language in ("", case.language)
    }


def read(path: Path) -> Case:
    if len(path.stem) > LONGEST_NAME:
        raise _malformed(path, _("Its name is too long."))
    try:
        if path.stat().st_size > MOST_BYTES:
            raise _malformed(path, _("It is larger than 1 MB."))
        text = path.read_text("utf-8-sig")
        return (_parsed_once if len(text) <= MOST_KEPT else parse)(text, path).model_copy(deep=True)
    except UnicodeDecodeError:
        raise _malformed(path, _("Save it with the encoding UTF-8.")) from None
    except OSError as error:
        raise _malformed(path, str(error)) from None


def parse(text: str, file: Path | str) -> Case:
    try:
        # Amounts stay as they were written, and never pass through a float.
        return Case.model_validate(tomllib.loads(text, parse_float=str))
    except ValidationError as error:
        raise _malformed(file, faults.in_words(error)) from None
    except (ValueError, RecursionError) as error:  # Not TOML, or a number too long for Python.
        raise _malformed(file, str(error)) from None


_parsed_once = lru_cache(maxsize=1024)(parse)
"""Several pages read every case, and checking its orders takes most of their time."""


def _malformed(file: Path | str, cause: str) -> Refusal:
    return Refusal("malformed_case", f"{file}: {cause.rstrip('.')}.")
