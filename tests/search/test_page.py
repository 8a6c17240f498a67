import html
import re

from accounts.models import Team
from tests.support.queries import queries_of
from tickets.inquiries import conversation
from tickets.knowledge import editing
from tickets.models import Inquiry, Ticket
from tickets.search import highlights, index, results, words


def page(person, query):
    response = person.browser.get("/search/", {"q": query})
    assert response.status_code == 200
    return response.text


def ticket(title, team=None):
    return Ticket.objects.create(title=title, description="-", team=team or Team.objects.get())


def test_one_box_finds_every_kind(desk):
    things = [
        desk.order(customer_name="Ada Larch"),
        desk.receive("The larch board split.", sender="b@example.org", route="none").inquiry,
        editing.create(desk.admin.user, title="Boards", body="Oil **larch** monthly."),
        fault := ticket("Boards split"),
    ]
    fault.comments.create(author=desk.agent.user, body="Only the larch ones.")

    text = page(desk.agent, "larch")
    assert all(f'href="{thing.get_absolute_url()}' in text for thing in things)
    assert "Oil <mark>larch</mark> monthly." in text
    assert "Only the <mark>larch</mark> ones." in text
    assert 'action="/search/"' in desk.agent.browser.get("/inbox/").text


def test_other_teams_work_is_left_out(desk):
    billing = Team.objects.create(name="Billing")
    desk.receive("Larch secret", route="none")
    Inquiry.objects.update(team=billing)
    ticket("Larch secret", billing)

    assert "secret" not in page(desk.agent, "larch")
    assert [g.name for g in results.find(desk.supervisor.user, "larch")] == ["tickets", "inquiries"]


def test_search_needs_a_sign_in(desk, client):
    assert client.get("/search/?q=larch").status_code == 302


def test_a_match_in_a_note_is_labelled(desk):
    case = desk.receive("Hello", route="none")
    conversation.add_note(desk.agent.user, case.inquiry, "gasket")

    assert "Internal note" in page(desk.agent, "gasket")
    assert "Internal note" not in page(desk.agent, "hello")


def test_markup_in_a_message_or_a_query_stays_text(desk):
    desk.receive("<img src=x> refunds & <b>more</b>", name="<i>Jo</i>", route="none")

    text = page(desk.agent, '"><b>refund\0')
    assert "&lt;img src=x&gt; <mark>refunds</mark> &amp;" in text
    assert not re.search("<img src=x|<b>|<i>", text)


def test_chinese_is_marked_as_one_stretch():
    marked = highlights.marked("请尽快退款。", words.of_query("尽快退款"))

    assert marked == "请<mark>尽快退款</mark>。"


def test_the_excerpt_is_around_the_match():
    excerpt = highlights.excerpt("lorem " * 500 + "gasket" + " ipsum" * 500, {"gasket"})

    assert re.fullmatch(r"…(lorem )+<mark>gasket</mark>( ipsum)+.*…", excerpt)
    assert len(excerpt) < 220


def test_older_results_follow_with_no_more_queries(desk):
    cases = [desk.receive("kettle", route="none")]
    for_one = queries_of(desk.agent, "/search/?q=kettle")
    cases += [desk.receive("kettle", route="none") for _ in range(results.PAGE + 1)]
    assert queries_of(desk.agent, "/search/?q=kettle") == for_one

    first = page(desk.agent, "kettle")
    link = html.unescape(re.search(r'href="(\?[^"]+)">Older', first)[1])
    both = first + desk.agent.browser.get(f"/search/{link}").text
    listed = [int(pk) for pk in re.findall(r'href="/inquiries/(\d+)/#', both)]
    assert listed == [case.pk for case in reversed(cases)]


def test_an_empty_result_says_what_to_try_and_a_bad_link_is_refused(desk):
    assert "Try fewer" in page(desk.agent, "gasket")
    assert "Search for words" in page(desk.agent, "")
    for bad in ("only=people", "before=x", f"before={10**30}"):
        assert desk.agent.browser.get(f"/search/?q=a&{bad}").status_code == 400


def test_a_common_word_finds_the_same_as_a_rare_one_would(desk, monkeypatch):
    chats = [desk.receive(body, route="none") for body in ("Kettle", "Kettle", "Lid") * 2]
    monkeypatch.setattr(index, "COMMON", 1)
    for few in (3, 1000):  # As on a large desk, and on one with fewer inquiries than that.
        monkeypatch.setattr(index, "FEW", few)
        found = index.matching(Inquiry.objects.order_by("pk"), "kettle")
        assert [each.pk for each in found] == [chats[at].pk for at in (0, 1, 3, 4)]
