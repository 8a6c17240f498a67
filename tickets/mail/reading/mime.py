"""A mail's tree of parts, by the standard library's parser, within limits."""

import re
from email.errors import MissingHeaderBodySeparatorDefect
from email.feedparser import BytesFeedParser
from email.message import Message
from email.policy import Compat32
from itertools import count
from typing import Any, cast
from urllib.parse import unquote_to_bytes

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from infrastructure.refusals import Refusal
from tickets.mail.reading import charsets

LARGEST = 50 * 1024 * 1024
LARGEST_HEAD, LONGEST_HEADER = 512 * 1024, 64 * 1024
MOST_PARTS, DEEPEST, MOST_LINES = 1000, 30, 2_000_000
_CHUNK = 65_536

_BEFORE_THE_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:>?From (?! *:)[^\n]*\n)*")
_END_OF_HEADERS = re.compile(rb"\n\r?\n|\Z")
_USUAL_HEADER = re.compile(rb"(?im)^(?:from|to|subject|date|message-id|content-type)[ \t]*:")
_MEDIA_TYPE = re.compile(r"[a-z0-9.+-]+/[a-z0-9.+_-]+")
_PARAMETER = re.compile(
    r"""(?<![^;\s])([\w-]++)(?:\*(\d{1,3}))?(\*)?\s*=\s*"""
    r"""(?:"((?:[^"\\]|\\.)*+)"|((?:(?!\s(?:charset|format|boundary)=)[^;])*))"""
)


class _Verbatim(Compat32):
    """Leaves headers as they came: the default policy takes ten times as long, and can raise."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, _colon, value = "".join(sourcelines).partition(":")
        if len(value) > LONGEST_HEADER:  # The end of References is what matters most.
            value = f"{value[: LONGEST_HEADER // 2]} {value[-LONGEST_HEADER // 2 :]}"
        return name.lower(), value.replace("\r", "").replace("\n", "").strip(" \t")

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


_VERBATIM = _Verbatim()


class Part(Message):
    depth = header_bytes = 0

    @cached_property
    def media_type(self) -> str:
        found = _MEDIA_TYPE.match(self.get("content-type", "").lower().lstrip('"'))
        return found[0] if found else self.get_default_type()

    @property
    def parts(self) -> list["Part"]:
        return cast(list[Part], self.get_payload()) if self.is_multipart() else []

    @cached_property
    def content(self) -> bytes:
        if encoding := re.search(r"[a-z][\w-]+", self.get("content-transfer-encoding", "").lower()):
            self.replace_header("content-transfer-encoding", encoding[0])
        return cast(bytes, self.get_payload(decode=True) or b"")

    def parameter(self, name: str, header: str = "content-type") -> bytes:
        """Also where it is split or encoded (RFC 2231), or lacks the quotes that it needs."""
        pieces: dict[int, bytes] = {}
        charset = ""
        for key, number, is_encoded, quoted, bare in _PARAMETER.findall(self.get(header, "")):
            if key.lower() == name and (number or is_encoded or not pieces):
                piece = as_sent(re.sub(r'\\(["\\])', r"\1", quoted) or bare.strip().strip('"'))
                if is_encoded and not int(number or 0) and piece.count(b"'") > 1:
                    label, _language, piece = piece.split(b"'", 2)
                    charset = label.decode("latin-1")
                pieces[int(number or 0)] = unquote_to_bytes(piece) if is_encoded else piece
        value = b"".join(piece for _number, piece in sorted(pieces.items()))
        return charsets.decode(value, charset).encode() if charset else value

    def keyword(self, name: str) -> str:
        return self.parameter(name).decode("latin-1").lower()

    def get_content_type(self) -> str:
        """For the parser, which would take attached mails apart and so lose their exact bytes."""
        is_mail = self.media_type.startswith("message/")
        return "application/octet-stream" if is_mail else self.media_type

    def get_boundary(self, failobj: Any = None) -> Any:
        return self.parameter("boundary").decode("ascii", "surrogateescape").rstrip() or failobj

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        if payload.depth > DEEPEST:
            raise _beyond(_("The mail's parts are nested more than %(limit)s deep."), DEEPEST)
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        self.header_bytes += len(name) + len(value)
        if self.header_bytes > LARGEST_HEAD:
            cause = _("The mail's headers are larger than %(limit)s KB.")
            raise _beyond(cause, LARGEST_HEAD // 1024)
        super().set_raw(name, value)


def read(raw: bytes) -> Part:
    if len(raw) > LARGEST:
        raise _beyond(_("The mail is larger than %(limit)s MB."), LARGEST // 1024 // 1024)
    if max(raw.count(b"\n"), raw.count(b"\r")) > MOST_LINES:
        raise _beyond(_("The mail has more than %(limit)s lines."), MOST_LINES)
    raw = raw[cast(re.Match[bytes], _BEFORE_THE_HEADERS.match(raw)).end() :]
    root = _tree(raw)
    if any(isinstance(defect, MissingHeaderBodySeparatorDefect) for defect in root.defects):
        root = _tree(_with_mended_headers(raw))
    return root


def read_headers(raw: bytes) -> Part:
    """Of an attached or returned mail, whose body may be anything."""
    head = _END_OF_HEADERS.split(raw[:LONGEST_HEADER].lstrip(), maxsplit=1)[0]
    return _tree(head)


def as_sent(value: str) -> bytes:
    return value.encode("ascii", "surrogateescape")


def _tree(raw: bytes) -> Part:
    made = count()

    def new_part(policy: Any = _VERBATIM) -> Part:
        if next(made) > MOST_PARTS + 1:
            raise _beyond(_("The mail has more than %(limit)s parts."), MOST_PARTS)
        return Part(policy)

    parser = BytesFeedParser(new_part, policy=_VERBATIM)
    for at in range(0, len(raw), _CHUNK):
        parser.feed(raw[at : at + _CHUNK])
    return cast(Part, parser.close())


def _with_mended_headers(raw: bytes) -> bytes:
    """The parser takes the first malformed line for the body, though headers may follow it."""
    end = cast(re.Match[bytes], _END_OF_HEADERS.search(raw)).start()
    last = max((found.end() for found in _USUAL_HEADER.finditer(raw, 0, end)), default=0)
    head = re.sub(rb"(?m)^([\w-]++)[ \t]+:", rb"\1:", raw[:last])
    return re.sub(rb"\n(?![!-9;-~]+:|[ \t])", b"\n ", head) + raw[last:]


def _beyond(cause: str, limit: int) -> Refusal:
    return Refusal("mail_beyond_limits", cause % {"limit": f"{limit:,}"})
