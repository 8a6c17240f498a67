import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.intake.post import HELP, kinds, letter
from tests.sending.conftest import page_of
from tests.sending.servers import text_of
from tests.support.desk import CUSTOMER
from tickets.attachments.uploads import Upload
from tickets.inquiries import conversation
from tickets.mail.sending import ours, threads
from tickets.portal import links


def test_a_reply_answers_the_last_mail_and_its_answer_joins_the_inquiry(desk, post, smtp):
    first = letter(Subject="回复：RE: 水壶")
    chat = post.opens(first)
    second = letter("And the lid?", answers=first, References=first["Message-ID"])
    post.deliver(second)

    desk.agent.reply(chat, "Both are on their way.")

    [sent] = smtp.letters
    assert (sent["Subject"], sent["In-Reply-To"]) == ("Re: 水壶", second["Message-ID"])
    assert sent["References"].split() == [first["Message-ID"], second["Message-ID"]]
    assert (sent[ours.HEADER], sent["Auto-Submitted"]) == (sent["Message-ID"], None)
    post.deliver(letter("When?", answers=sent))
    post.deliver(smtp.envelopes[0].content)
    assert kinds(chat) == ["customer", "customer", "reply", "customer"]


def test_references_keep_the_first_and_the_latest_and_long_ids_stay_whole(desk, post, smtp):
    ids = [f"<{number}@client.example>" for number in range(60)]
    long = f"<{'A' * 120}@outlook.example>"
    head = f"Message-ID: {long}\nReferences: {' '.join(ids[:30])}\n {' '.join(ids[30:])}\n"

    desk.agent.reply(post.opens(head.encode() + bytes(letter(Message_ID=None))), "Hello.")

    assert smtp.letters[0]["References"].split() == [ids[0], *ids[-18:], long]
    assert smtp.envelopes[0].content.count(long.encode()) == 2


def test_replies_to_someone_who_never_mailed_thread_with_each_other(desk, post, smtp):
    chat = desk.receive("Hi", route="none")

    for text in ("One.", "Two."):
        desk.agent.reply(chat, text)

    first, second = smtp.letters
    assert (first["In-Reply-To"], second["In-Reply-To"]) == (None, first["Message-ID"])


@pytest.mark.parametrize(
    ("subject", "answer"),
    [
        ("AW: Re[2]: 答复：Kettle", "Re: Kettle"),
        ("RE : Kettle", "Re: Kettle"),
        ("Refund: kettle", "Re: Refund: kettle"),
        ("Fwd: Re: Kettle", "Re: Fwd: Re: Kettle"),
    ],
)
def test_a_subject_gets_one_re(subject, answer):
    assert threads.answering(subject) == answer


@given(st.lists(st.sampled_from(["Re", "回复", ":", "：", " ", "[2]", "x", "Fwd"])).map("".join))
def test_answering_an_answer_adds_nothing(subject):
    assert threads.answering(threads.answering(subject)) == threads.answering(subject)


def test_what_was_typed_stays_text_in_both_parts(desk, post, smtp):
    typed = "<b>1 < 2</b> & {{ link }}\n.\nFrom here: https://shop.example/a?b=1&c=2"
    post.set(signature="<i>Shop</i>")
    chat = post.opens(letter())

    desk.agent.reply(chat, typed)

    plain, html = (text_of(smtp.letters[0], kind) for kind in ("plain", "html"))
    assert plain.startswith(f"{typed}\n\n-- \n<i>Shop</i>\n")
    assert "&lt;b&gt;1 &lt; 2&lt;/b&gt; &amp; {{ link }}<br>.<br>" in html
    assert ("<b>" in html, "<i>" in html) == (False, False)
    assert 'href="https://shop.example/a?b=1&amp;c=2"' in html
    assert all(links.url(chat.pk, CUSTOMER) in part for part in (plain, html))


def test_names_subjects_domains_and_files_in_any_script_arrive_intact(desk, post, smtp):
    name, subject = '茶壶店, "客服"', "我的水壶坏了 Größe " * 9 + "！"
    files = [Upload("退货标签 " * 9 + ".pdf", b"%PDF-1.7\n\xff"), Upload("a.rtf", b"{\\rtf1\n}")]
    post.set(sender_name=name)
    chat = desk.receive("Hi", sender="maya@straße.example", subject=subject, route="none")

    desk.agent.does(conversation.reply, chat.inquiry, "您好。" * 500, files)

    [sent], [envelope] = smtp.letters, smtp.envelopes
    assert [(each.display_name, each.addr_spec) for each in sent["From"].addresses] == [
        (name, HELP)
    ]
    assert (sent["Subject"], envelope.rcpt_tos) == (
        f"Re: {subject}",
        ["maya@xn--strae-oqa.example"],
    )
    assert [Upload(p.get_filename(), p.get_content()) for p in sent.iter_attachments()] == files
    assert text_of(sent).startswith("您好。" * 500)
    assert max(map(len, envelope.content.splitlines())) <= 998


def test_an_address_that_is_not_ascii_before_the_at_goes_as_it_is(desk, post, smtp):
    desk.agent.reply(desk.receive("Hi", sender="小明@example.org", route="none"), "Hello.")

    [envelope] = smtp.envelopes
    assert (envelope.rcpt_tos, envelope.smtp_utf8) == (["小明@example.org"], True)
    assert "\r\nTo: 小明@example.org\r\n".encode() in envelope.content


def test_a_person_signs_above_the_mailbox_and_the_assistant_does_not(desk, post, smtp):
    post.set(signature="Kettle & Co")
    for person in (desk.agent, desk.supervisor):
        person.clicks("/me/", {"signature": "Ana\r\nSupport"})
    chat = desk.asks_for_refund(desk.order())
    assert "Signed: Ana · Support · Kettle &amp; Co" in page_of(desk.agent, chat)

    desk.supervisor.approve(chat.proposal)
    with desk.paused():
        desk.agent.reply(chat, "Anything else?")
        post.set(signature="Changed since")

    signed = [text_of(each).split("\n-- \n")[1].split("\n\n")[0] for each in smtp.letters]
    assert signed == ["Kettle & Co", "Ana\nSupport\nKettle & Co"]
