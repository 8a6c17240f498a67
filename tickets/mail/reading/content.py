"""Which parts of a mail are its text, and which are files."""

import mimetypes
import re
from dataclasses import dataclass, field
from html import escape
from pathlib import PurePosixPath

from tickets.mail.reading import charsets, headers, mime
from tickets.mail.reading.markup import Markup
from tickets.mail.reading.mime import Part
from tickets.mail.reading.parsed import File

LONGEST_NAME, MOST_HTML, MOST_EMBEDDED = 200, 1_000_000, 100
LONGEST_STUB = 200
MAILS = ("message/rfc822", "message/global")

_TEXTS = ("text/plain", "text/html", "text/enriched", "text/richtext")
_FOR_OTHER_DEVICES = ("text/x-amp-html", "text/watch-html")
_EMBEDDED = re.compile(r"""(?i)(?<=src=["'])data:(image/[\w+.-]+);base64,([a-z0-9+/=\s]*)""")
# Some programs double the CR before an LF. Without an LF, each CR ends a line.
_LINE_END = re.compile(r"(?<!\r)\r++\n|\r")
_META_CHARSET = re.compile(rb"""(?i)<meta[^<>]*charset=["']?([\w-]+)""")
_NOT_IN_A_NAME = re.compile(r"[\0-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Piece:
    """A stretch of the body, in either form or both."""

    plain: str = ""
    html: str = ""


@dataclass
class Content:
    charset: str
    pieces: list[Piece] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    room_for_html: int = MOST_HTML

    @classmethod
    def of(cls, root: Part) -> "Content":
        labels = (part.keyword("charset") for part in root.walk())
        content = cls(next(filter(None, labels), ""))
        content.pieces = content._read(root)
        return content

    @property
    def text(self) -> str:
        texts = (piece.plain or Markup(piece.html).text for piece in self.pieces)
        return "\n\n".join(filter(None, texts))

    @property
    def html(self) -> str:
        if not any(piece.html for piece in self.pieces):
            return ""
        return "\n".join(piece.html or _as_html(piece.plain) for piece in self.pieces)

    def _read(self, part: Part) -> list[Piece]:
        if part.parts:
            read = [self._read(child) for child in part.parts]
            if part.media_type == "multipart/alternative":
                return _either(read)
            return [piece for pieces in read for piece in pieces]
        if part.media_type in _FOR_OTHER_DEVICES:
            return []
        name = self._name(part)
        is_attached = part.get("content-disposition", "").lower().startswith("attachment")
        # A multipart whose boundary never comes is still somebody's words.
        is_text = part.media_type in _TEXTS or part.media_type.startswith("multipart/")
        is_the_body = not part.depth and not is_attached
        if is_text and (is_the_body or not (name or is_attached)):
            return [piece] if (piece := self._piece(part)) != Piece() else []
        if part.content or name:
            content_id = headers.words(headers.text(mime.as_sent(part.get("content-id", ""))))
            name = name or _made_up_name(part)
            self.files.append(File(name, part.media_type, part.content, content_id.strip("<> ")))
        return []

    def _piece(self, part: Part) -> Piece:
        charset = part.keyword("charset")
        if part.media_type == "text/html" and (meta := _META_CHARSET.search(part.content[:4096])):
            charset = charset or meta[1].decode()
        text = _LINE_END.sub("\n", charsets.decode(part.content, charset))
        if part.media_type == "text/html":
            html = _EMBEDDED.sub(self._detach, text, MOST_EMBEDDED)[: self.room_for_html]
            self.room_for_html -= len(html)
            return Piece(html=html.strip())
        if part.keyword("format") == "flowed":
            text = _unflowed(text, deletes_space=part.keyword("delsp") == "yes")
        return Piece(plain=text.rstrip().lstrip("\n"))

    def _detach(self, image: re.Match[str]) -> str:
        """Some webmail writes a pasted screenshot into the HTML itself."""
        media_type, content_id = image[1].lower(), f"embedded-{len(self.files)}"
        content = headers.from_base64(image[2].encode())
        self.files.append(File(_name_for(media_type), media_type, content, content_id))
        return f"cid:{content_id}"

    def _name(self, part: Part) -> str:
        given = part.parameter("filename", "content-disposition") or part.parameter("name")
        if not given:
            return ""
        return _file_name(re.split(r"[/\\]", headers.words(headers.text(given, self.charset)))[-1])


def _either(alternatives: list[list[Piece]]) -> list[Piece]:
    """The plain form as it was written, beside the last and so richest HTML form (RFC 2046)."""
    rich = [pieces for pieces in alternatives if any(piece.html for piece in pieces)]
    plain = [pieces for pieces in alternatives if pieces and pieces not in rich]
    if not rich or not plain:
        return (rich[-1:] or plain or [[]])[0]
    text, html = Content("", plain[0]).text, Content("", rich[-1]).html
    # Mailers behind web forms often write only "Please use an HTML viewer" there.
    is_a_stub = len(text) <= LONGEST_STUB and "HTML" in text and "HTML" not in Markup(html).text
    return [Piece("" if is_a_stub else text, html)]


def _unflowed(text: str, deletes_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next one of the same quote depth."""
    written: list[str] = []
    flowing_at = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        line = line[depth:].removeprefix(" ")
        if depth != flowing_at or line == "-- ":
            written.append("\n" + ">" * depth + " " * bool(depth))
        flowing_at = depth if line.endswith(" ") and line != "-- " else None
        written.append(line[:-1] if deletes_space and flowing_at is not None else line)
    return "".join(written)


def _as_html(plain: str) -> str:
    return f"<div>{escape(plain).replace(chr(10), '<br>')}</div>"


def _made_up_name(part: Part) -> str:
    if part.media_type in MAILS:
        subject = headers.Headers(mime.read_headers(part.content)).words("subject")
        return _file_name(f"{re.sub(r'[/:]', ' ', subject).strip() or 'message'}.eml")
    return _name_for(part.media_type)


def _name_for(media_type: str) -> str:
    kind = "image" if media_type.startswith("image/") else "attachment"
    is_text = media_type.startswith(("text/", "message/"))
    return kind + (mimetypes.guess_extension(media_type) or (".txt" if is_text else ""))


def _file_name(name: str) -> str:
    name = _NOT_IN_A_NAME.sub("", name).strip()
    suffix = PurePosixPath(name).suffix[:20]
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - len(suffix)] + suffix
