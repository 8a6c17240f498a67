"""Delivery reports: standard ones (RFC 3464), complaints (RFC 5965) and each server's own prose."""

import re

from infrastructure.text import one_line
from tickets.mail.reading import charsets, headers, kinds, mime
from tickets.mail.reading.content import MAILS, Content
from tickets.mail.reading.headers import Headers
from tickets.mail.reading.parsed import Bounce

LONGEST_REASON, LONGEST_REPORT = 300, 100_000

_STATUS = ("message/delivery-status", "message/global-delivery-status")
_FEEDBACK = "message/feedback-report"
_RETURNED = (*MAILS, "text/rfc822-headers", "message/rfc822-headers", "message/global-headers")
_DAEMON = re.compile(r"(?i)mail(?:er)?[-_. ]?daemon|mail delivery (?:sub)?system|\bmdaemon@")
_POSTMASTER = re.compile(r"(?i)\bpost[-_]?master\b")
_ROBOT = re.compile(r"(?i)no[-_.]?reply|bounce|administrator|\bmailer\b")
_ANSWER = re.compile(r"(?i)(?:re|fwd?|aw|wg|回复|答复|转发) ?[:：]")
_SUBJECT = re.compile(
    r"(?i)undeliver|non[- ]?deliver|returned (?:mail|to sender)|failure notice"
    r"|failed (?:mail|deliv)"
    r"|deliver(?:y|ing)? (?:status|fail|has failed|report|error|problem|notification|delay)"
    r"|(?:not|n't|unable to) (?:be )?deliver|(?:mail|message) (?:system error|failure|rejected)"
    r"|error sending|unzustellbar|non remis|no se puede entregar|non recapitabile|onbestelbaar"
    r"|não é possível entregar|недоставлен|не удается доставить|退信|退回|无法投递|未送达|無法傳遞"
    r"|配信(?:でき|不能|エラー)|送信エラー|メールエラー|전송 실패"
)
_FAILURE = re.compile(
    r"(?i)\b[45]\d\d[ -]+#?[45]\.\d{1,3}\.\d{1,3}\b|\b(?:55[0-4]|45[0-2]|421)[ :-]+[a-z<(]"
    r"|user unknown|unknown user|no such (?:user|address|mailbox)|mailbox (?:is )?(?:full|unavail)"
    r"|over quota|quota exceeded|invalid (?:user|recipient|address)|host (?:unknown|not found)"
)
_UNDELIVERED = re.compile(
    r"(?i)(?:not|n't|unable to) (?:be )?(?:deliver|reach|found|exist|listed|recognized)"
    r"|undeliver|delivery .{0,60}fail|permanent (?:error|fail)|无法(?:发送|投递)|退信原因"
)
_DELAY = re.compile(
    r"(?i)has been delayed|delivery (?:is )?delayed|delayed mail|\(delay\)|warning message only"
    r"|only a (?:temporary failure )?warning|(?:will|to) (?:keep trying|be retried|retry)"
    r"|not yet been delivered|do not need to resend"
)
_COPY = re.compile(r"(?im)^[ >]*(?:received|return-path|message-id|dkim-signature):")


def bounce(head: Headers, content: Content, text: str) -> Bounce | None:
    reports = [file for file in content.files if file.media_type in (*_STATUS, _FEEDBACK)]
    text = text[:LONGEST_REPORT]
    is_complaint = any(file.media_type == _FEEDBACK for file in reports)
    label = head["content-type"].lower()
    is_report = label.startswith("multipart/report") and (reports or "delivery-status" in label)
    has_copy = any(file.media_type in _RETURNED for file in content.files) or _COPY.search(text)
    if not (is_report or is_complaint or _is_prose(head, text, bool(reports), bool(has_copy))):
        return None
    report = (
        charsets.decode(b"\n\n".join(file.content for file in reports)[:LONGEST_REPORT]) or text
    )
    report = re.sub(r"\r?\n[ \t]+", " ", report)
    prose = _COPY.split(text, maxsplit=1)[0]
    # Of several recipients, the first for whom it has failed.
    blocks = [block for block in re.split(r"\n\s*\n", report) if _field("action", block)]
    failed = [block for block in blocks if _field("action", block).lower().startswith("fail")]
    block = (failed or blocks or [report])[0]
    action = _field("action", block).lower()
    if action.startswith(("deliver", "relayed", "expanded")):
        return None
    named = _field("(?:original|final)-recipient|original-rcpt-to", block)
    reason = _field("diagnostic-code|feedback-type", block) or _reason(prose)
    speaks_of_a_delay = _DELAY.search(f"{head.words('subject')} {one_line(prose)}")
    return Bounce(
        message_id=_failed_id(head, content, text),
        recipient=_recipient(head, named, prose),
        reason=(reason or _field("status", block) or head.words("subject"))[:LONGEST_REASON],
        is_delay=action.startswith("delay") if action else bool(speaks_of_a_delay),
        is_complaint=is_complaint,
    )


def _is_prose(head: Headers, text: str, has_report: bool, has_copy: bool) -> bool:
    """By its sender first: a customer, too, can write "delivery failed" or paste a bounce."""
    sender, subject = head["from"], head.words("subject")
    if "x-failed-recipients" in head or _DAEMON.search(sender):
        return True
    has_null_path = head["return-path"].replace(" ", "") == "<>"
    is_postmaster = bool(_POSTMASTER.search(sender))
    is_server = has_null_path or is_postmaster or _DAEMON.search(head["return-path"])
    is_automatic = head["auto-submitted"].lower().startswith("auto")
    if not (is_server or is_automatic or _ROBOT.search(sender) or "@" not in sender):
        return False
    # A shop's contact form often sends as postmaster, with the customer in Reply-To.
    is_a_form = head.address("reply-to") not in (None, head.address("from"))
    if has_report or kinds.is_auto_reply_subject(subject):
        return has_report
    if is_a_form and not (has_null_path or has_copy):
        return False
    is_headed = _SUBJECT.search(subject) and not _ANSWER.match(subject)
    if not is_server:
        return bool(is_headed and (has_copy or _FAILURE.search(text)))
    is_told = _FAILURE.search(text) or (_UNDELIVERED.search(text) and not is_automatic)
    return bool(is_headed or is_told or (is_postmaster and has_copy))


def _field(name: str, block: str) -> str:
    found = re.search(rf"(?im)^(?:{name}) ?:[ \t]*(?:[\w-]+ ?;)?(.*)", block)
    return one_line(found[1]) if found else ""


def _failed_id(head: Headers, content: Content, text: str) -> str:
    returned = (file.content for file in content.files if file.media_type in _RETURNED)
    found = [one for raw in returned for one in Headers(mime.read_headers(raw)).ids("message-id")]
    texts = [file.content for file in content.files if file.media_type.startswith("text/")]
    for copy in (text, *(charsets.decode(raw[:LONGEST_REPORT]) for raw in texts)):
        found += re.findall(r"(?im)^[ >\t]*message-id:\s*(<[^<>\s]+>)", copy)
    return next(iter((*found, *head.ids("in-reply-to"), *head.ids("references")[-1:])), "")


def _recipient(head: Headers, named: str, prose: str) -> str:
    if found := headers.addresses(named) or head.addresses("x-failed-recipients"):
        return found[0].address
    others = {one.address for one in head.addresses("from", "to")}
    mentioned = re.findall(r"(?a)(?<![\w.+=-])[\w.+=-]++@[\w-]+(?:\.[\w-]+)+", prose.lower())
    return next((one for one in mentioned if one not in others and not _POSTMASTER.match(one)), "")


def _reason(prose: str) -> str:
    for pattern in (_FAILURE, _UNDELIVERED):
        if found := pattern.search(prose):
            start = prose.rfind("\n", 0, found.start()) + 1
            return one_line(
                re.split(r"(?<=[^:\s]) *\n\s*\n", prose[start : start + 2 * LONGEST_REASON])[0]
            )
    return ""
