"""The mails in a file, one at a time: a single mail, or an mbox of any size (RFC 4155)."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from io import TextIOWrapper
from itertools import chain
from typing import BinaryIO

from tickets.mail.intake.storing import HEAD
from tickets.mail.reading import LARGEST

_SEPARATOR = re.compile(
    rb"From (?![ \t]*:).*(?:\d:\d\d.{0,40} \d{4}|\d{4} +\d+:\d\d)"
    rb"|From (?:-|[^\s@]++@\S++|MAILER-DAEMON)?\s*$"  # Some writers leave out the date.
)
_FIRST_SEPARATOR = re.compile(rb"From (?![ \t]*:)")
_HEADER = re.compile(rb"[!-9;-~]+[ \t]*:|>From ")
_ESCAPED = re.compile(rb">+From ")


@dataclass
class Found:
    content: bytearray = field(default_factory=bytearray)
    """Of a mail over the limit, only the beginning."""
    size: int = 0

    def add(self, line: bytes) -> None:
        self.size += len(line)
        if self.size <= LARGEST:
            self.content += line
        else:
            del self.content[HEAD:]


def mails_in(file: BinaryIO) -> Iterator[Found]:
    # Latin-1 leaves every byte as it is. Only text is split at any kind of line end.
    text = TextIOWrapper(file, "latin-1", newline="")
    lines = (line.encode("latin-1") for line in iter(partial(text.readline, HEAD), ""))
    first = next((line for each in lines if (line := each.removeprefix(BOM_UTF8)).strip()), b"")
    if _FIRST_SEPARATOR.match(first):
        yield from _split(lines)
        return
    mail = Found()
    for line in chain([first], lines):
        mail.add(line)
    yield mail


def _split(lines: Iterator[bytes]) -> Iterator[Found]:
    """Not every writer escapes "From ", so a separator also needs its shape, and a header next."""
    mail, blank, separator = Found(), b"", b""
    for line in lines:
        if separator and _HEADER.match(line):
            yield mail
            mail, blank, separator = Found(), b"", b""
        if separator or not _SEPARATOR.match(line):
            mail.add(blank + separator)
            blank, separator = (b"" if line.strip(b"\r\n") else line), b""
            if not blank:
                mail.add(line[1:] if _ESCAPED.match(line) else line)
        else:
            separator = line
    mail.add(blank + separator if separator else b"")
    yield mail
