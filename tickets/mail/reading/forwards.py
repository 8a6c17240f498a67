"""Whose mail a forward passes on."""

import re

from infrastructure.text import fold
from tickets.inquiries import quoting, reading
from tickets.mail.reading import headers
from tickets.mail.reading.parsed import Forward

_SUBJECT = re.compile(
    r"(?i)(?:\[[^\]]{1,40}\] ?)?\[?"
    r"(?:fwd?|wg|tr|rv|enc|i|vb|vl|pd|doorst|转发|轉寄|轉發|転送|전달) ?[:：]"
)
_FIELD = re.compile(r"[*| ]*[^:：|]{1,20}[:：|]\*? ?(.*?)[| ]*$")


def inline(subject: str, text: str) -> Forward | None:
    """A reply quotes headers too, so the subject or the first divider must say that it is one."""
    lines = text[: reading.LONGEST].splitlines()
    bare = [line.lstrip("> \t")[: quoting.LONGEST_LINE] for line in lines]
    plain = [fold(line).strip() for line in bare]
    is_forward = bool(_SUBJECT.match(subject))
    for at, line in enumerate(plain):
        if quoting.FORWARD.match(line):
            is_forward = is_forward or not re.match(r"(?i)(?:re|aw|回复|答复) ?[:：]", subject)
        elif length := quoting.header_block(plain, at, is_announced=is_forward):
            if not is_forward:
                return None
            end = at + length
            quotes = re.compile(rf"^(?:> ?){{0,{lines[at].count('>', 0, 4)}}}")
            body = "\n".join(quotes.sub("", line) for line in lines[end:]).strip()
            return _forward(dict(zip(plain[at:end], bare[at:end], strict=True)), body)
    return None


def _forward(block: dict[str, str], body: str) -> Forward | None:
    def value(name: re.Pattern[str]) -> str:
        found = (_FIELD.match(line) for plain, line in block.items() if name.match(plain))
        return next((field[1] for field in found if field), "")

    # Outlook writes "Maya [mailto:maya@…]" and "Maya <maya@…<mailto:maya@…>>".
    sender = re.sub(r"(?<=[^\s<])<mailto:[^<>]*>", "", value(quoting.FROM))
    sender = re.sub(r"[\[<]mailto:([^\]>]*)[\]>]", r"<\1>", sender)
    senders = headers.addresses(sender)
    if not senders:
        return None
    return Forward(senders[0], value(quoting.SUBJECT).strip(), reading.new_part(body) or body)
