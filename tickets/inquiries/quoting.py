"""How mail clients, in many languages, mark where an earlier mail begins. Lines come folded."""

import re

LONGEST_LINE = 400

QUOTED = re.compile(r">(?!\d|from )")

_FORWARDED = (
    r"forwarded message|weitergeleitete nachricht|message transféré|mensaje reenviado"
    r"|messaggio inoltrato|mensagem encaminhada|doorgestuurd bericht|пересылаемое сообщение"
    r"|转发的?(?:邮件|消息)(?:信息|内容)?|轉寄的?郵件|転送メッセージ"
)
_ORIGINAL = (
    r"original(?: message| mail| email)?|repl(?:y|ied) message|ursprüngliche nachricht"
    r"|original-?nachricht|message d'origine|message original|mensaje original|mensagem original"
    r"|messaggio originale|oorspronkelijk bericht|исходное сообщение|元のメッセージ|원본 메시지"
    r"|原始[邮郵]件|(?:回复的)?原邮件(?:信息)?"
)
FORWARD = re.compile(
    rf"[-_=—]{{2,}} ?(?:{_FORWARDED}) ?[-_=—]{{2,}}$|begin forwarded message:$"
    r"|anfang der weitergeleiteten nachricht:$|début du message réexpédié ?:$|下面是被转发的邮件:$"
)
_DIVIDER = re.compile(
    rf"\*?[-_=—]{{2,}} ?(?:{_ORIGINAL}) ?[-_=—]{{2,}}(?:\*?$|(?:from|von|de) ?:)|原始邮件$"
)


def _header(names: str) -> re.Pattern[str]:
    return re.compile(rf"[*| ]{{0,3}}(?:{names})\*? ?[:|]")


FROM = _header("from|von|de|da|van|från|fra|od|от|发 ?件 ?人|寄件[者人]|差出人|보낸 ?사람")
SUBJECT = _header(
    "subject|betreff|objet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|тема"
    "|主 ?题|主旨|件名|제목"
)
_SENT = _header(
    "sent|gesendet|envoyé|enviad[oa](?: el| em)?|inviato|verzonden|skickat|sendt|wysłano"
    "|отправлено|发送时间|发送日期|寄件日期|送信日時|보낸 날짜"
)
_DATE = _header("date|datum|fecha|data|dato|дата|日 ?期|时 ?间|日時|날짜")
_OTHER = _header(
    "to|cc|reply-to|importance|an|à|para|a|aan|till|til|do|кому|копия|收 ?件 ?人|收件者|抄送人?"
    "|宛先|받는 ?사람"
)

_WROTE = (
    r"wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|geschreven|skrev|kirjoitti"
    r"|napisał(?:a|\(a\))?|pisze|napsal(?:a|\(a\))?|написал(?:а|\(а\))?|пишет?|yazdı"
    r"|menulis|đã viết"
)
_YEAR, _TIME = r"(?:19|20)\d\d", r"\d[:.]\d\d"
_INTRODUCTION = re.compile(
    rf"(?:\b(?:{_WROTE})|[写寫]道|のメール|書きました|작성) ?:$"
    rf"|^-{{2,}} ?(?:on|在) .*(?:wrote|写道|撰写) ?-{{2,}}$"
    rf"|^(?:am|op|den|på|dne) .*\b(?:{_WROTE}) .*:$|> schrieb am .*:$"
    rf"|^(?=.*{_YEAR})(?=.*{_TIME}).*@[^ ]* ?>+ ?:$"
    rf"|^{_YEAR}[-/]\d\d?[-/]\d\d? (?:\d\d?:\d\d gmt[+-].*|.*<\S+@\S+>:?)$"
)
_ITS_START = re.compile(
    rf"(?:on|le|am|op|el|em|il|den|dnia|w dniu|at) .*\d|在 ?\d|.*于 ?{_YEAR}|{_YEAR}[-/年]\d"
    rf"|\d\d? \w+\.? {_YEAR}|.*> schrieb am "
)
_OWN_WORDS = re.compile(r"\b(?:i|we|you|they|he|she) wrote ?:$")


def heading(plain: list[str], at: int) -> int:
    """How many lines here announce an earlier mail. 0 if none does."""
    if _DIVIDER.match(plain[at]) or FORWARD.match(plain[at]):
        start = next((n for n in range(at + 1, min(at + 4, len(plain))) if plain[n]), at)
        block = header_block(plain, start, is_announced=True)
        return start - at + block if block else 1
    if _SENT.match(plain[at]) and _is_dated_first(plain, at):
        return 1 + header_block(plain, at + 1, is_announced=True)
    return header_block(plain, at) or _introduction(plain, at)


def header_block(plain: list[str], at: int, is_announced: bool = False) -> int:
    """A contact form writes From, Date and Subject too, and a booking From, To and Date."""
    if not FROM.match(plain[at]):
        return 0
    end, found, names = at + 1, set(), (_SENT, _DATE, SUBJECT, _OTHER)
    for place in range(at + 1, min(at + 14, len(plain))):
        if name := next((n for n in names if n.match(plain[place])), None):
            end = place + 1
            found.add(name)
        elif place > end + 1 or (SUBJECT in found and found & {_SENT, _DATE} and not plain[place]):
            break
    is_addressed = {_DATE, _OTHER} <= found and (SUBJECT in found or "@" in plain[at])
    is_block = found if is_announced else is_addressed or (_SENT in found and len(found) > 1)
    return end - at if is_block else 0


def _is_dated_first(plain: list[str], at: int) -> bool:
    """As GMX and WEB.DE write it: Sent, From, To, Subject."""
    return at + 1 < len(plain) and header_block(plain, at + 1, is_announced=True) > 2


def _introduction(plain: list[str], at: int) -> int:
    """Such as "On Monday, Sam wrote:", which clients wrap."""
    for length in (1, 2, 3, 4) if _ITS_START.match(plain[at]) else (1,):
        lines = plain[at : at + length]
        joined = " ".join(lines)
        if not all(lines) or len(joined) > LONGEST_LINE:
            break
        if length > 1 and _ITS_START.match(lines[-1]):
            break
        if _INTRODUCTION.search(joined):
            following = next(filter(None, plain[at + length : at + length + 4]), "")
            # Unless a quote follows, it could be the customer's own story.
            is_stamped = re.search(rf"@|{_YEAR}|{_TIME}", joined) and not _OWN_WORDS.search(joined)
            return length if is_stamped or QUOTED.match(following) else 0
    return 0
