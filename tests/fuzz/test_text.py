import re
from html import unescape

from hypothesis import strategies as st

from agent.router import routing
from agent.truth import rules
from agent.truth.record import Record
from infrastructure import masking
from tests.fuzz.inputs import damaged, fuzz
from tests.fuzz.readers import READERS, SAMPLES
from tickets.inquiries import reading
from tickets.knowledge import markdown
from tickets.search import highlights, words

TEXTS = damaged(*SAMPLES)
MARKUP = ("<script>a</script> [a](javascript:a) ![a](https://a.example) <b onclick=a>", *SAMPLES)


@fuzz(TEXTS)
def test_every_reader_takes_any_text(text):
    for read in READERS.values():
        read(text)


@fuzz(TEXTS)
def test_cutting_history_adds_no_line(text):
    written = {line.strip() for line in text.splitlines()}

    assert {line.strip() for line in reading.new_part(text).splitlines()} <= written


@fuzz(TEXTS, TEXTS)
def test_a_card_number_is_masked_whatever_is_around_it(before, after):
    assert "5555 5555" not in masking.masked(f"{before} my card 5555 5555 5555 4444 and {after}")


@fuzz(damaged(*MARKUP))
def test_text_never_becomes_markup(text):
    marked = highlights.marked(text, words.of_query(text))

    assert unescape(re.sub("</?mark>", "", marked)) == text
    assert "<" not in re.sub("</?mark>", "", marked)
    assert not re.search(r'<script|<b |href="javascript:', markdown.as_html(text))


def test_any_message_is_routed_and_any_reply_judged(desk):
    desk.order()
    record = Record.of(desk.receive(SAMPLES[0], route="none").inquiry, [])

    @fuzz(st.lists(TEXTS, min_size=1, max_size=2), share=0.4)
    def check(texts):
        assert routing.route(texts, record.inquiry).intents
        assert isinstance(rules.fault_in(texts[0], record), str)

    check()


def test_no_message_crashes_a_workflow(desk):
    desk.order()
    desk.order(status="pending")

    @fuzz(damaged(*SAMPLES[:3]), share=0.1)
    def check(text):
        assert desk.receive(f"Hello {text}").run.stop_reason != "crashed"

    check()
