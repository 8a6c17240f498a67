"""An inquiry's messages for the model: the newest whole, and the rest in brief. Never a note."""

from django.db.models import QuerySet
from django.template.loader import render_to_string

from agent.loop import summaries
from agent.models import Step
from agent.providers import attachments, privacy
from agent.providers.client import ChatMessage
from agent.runs.work import Work
from infrastructure.prepared import Argument, prefetch, prepared
from tickets.inquiries import reading
from tickets.models import Inquiry, Message

MOST_READ = 500
SHORT_THREAD, LONGEST_WHOLE, LONGEST_BRIEF = 1500, 6000, 3000
"""In characters."""
IN_BRIEF = {Message.Kind.CUSTOMER.value: 240, Message.Kind.REPLY.value: 100}
LAST_REPLY = 600


def messages_of(inquiry: Inquiry) -> list[Message]:
    return _newest(inquiry.pk)[::-1]


@prepared
def _newest(inquiry: Argument) -> QuerySet[Message]:
    said = Message.objects.filter(inquiry=inquiry).exclude(kind=Message.Kind.NOTE)
    return said.order_by("-pk")[:MOST_READ]


def split(work: Work, said: list[Message]) -> tuple[list[Message], list[Message]]:
    """Into those to be summarised and those to be shown: the last reply, and all since."""
    start = 0
    if sum(len(message.words) for message in said) > SHORT_THREAD:
        first = min((message.pk for message in work.draft.unanswered), default=said[-1].pk)
        start = max(0, sum(message.pk < first for message in said) - 1)
    return said[:start], prefetch(said[start:], "attachments")


def as_turns(recent: list[Message]) -> list[ChatMessage]:
    is_short = sum(len(message.words) for message in recent) <= SHORT_THREAD
    share = LONGEST_WHOLE // max(1, sum(m.kind == Message.Kind.CUSTOMER for m in recent))
    return [
        {"role": "user", "content": attachments.content_of(m, _fitted(m, max(share, 300)))}
        if m.kind == Message.Kind.CUSTOMER
        else {"role": "assistant", "content": _fitted(m, SHORT_THREAD if is_short else LAST_REPLY)}
        for m in recent
    ]


def in_brief(work: Work, inquiry: Inquiry, older: list[Message]) -> str:
    """A line for each message that fits, and for those before them their gist, ids and amounts."""
    lines: list[str] = []
    older = list(older)
    while older and sum(map(len, lines)) < LONGEST_BRIEF:
        last = older.pop()
        lines.insert(
            0, f"m{last.pk} {last.kind}: {summaries.shortened(_words(last), IN_BRIEF[last.kind])}"
        )
    if oldest := {message.pk: f"{message.kind}: {_words(message)}" for message in older}:
        steps = Step.objects.filter(run__inquiry=inquiry, kind=Step.Kind.SUMMARY, failed=False)
        gist = summaries.rolled(
            work, "thread", steps.filter(name="thread").order_by("pk").last(), oldest
        )
        facts = summaries.shortened("\n".join(oldest.values()), 200, most_facts=200)
        lines.insert(0, f"conversation: {facts} {gist}".strip())
    return render_to_string("prompts/earlier.txt", {"brief": "\n".join(lines)}).strip()


def _words(message: Message) -> str:
    return privacy.masked(reading.new_part(message.words) or message.words)


def _fitted(message: Message, most: int) -> str:
    text = _words(message)
    if len(text) <= most:
        return text
    # The end of a long message is where people say what they want.
    start, end = summaries.shortened(text[: -most // 3], most * 2 // 3, 100), text[-most // 3 :]
    return f"{start}\n[Shortened; read_result m{message.pk} has all of it.]\n{end}"
