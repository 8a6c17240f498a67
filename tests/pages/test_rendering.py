from django.db import connection
from django.test.utils import CaptureQueriesContext

from agent.models import Action, Proposal, Run
from tests.support.model import call, say, together
from tickets.inquiries import conversation
from tickets.models import Inquiry, Order, Ticket

MARKUP = '"><i>x</i>{{ 7|add:7 }}'
LISTS = [
    *("/inbox/", "/inbox/?queue=waiting", "/inbox/queue/", "/orders/", "/tickets/"),
    *("/approvals/", "/to-dos/?all", "/approvals/live/", "/approvals/count/"),
    *("/tickets/?tab=resolved", "/audit/", "/settings/people/", "/settings/roles/"),
]
OTHERS = ["/settings/model/", "/contact/", "/contact/sent/", "/me/"]


def busy_day(desk, model, customer="maya@example.org"):
    """Work in every state, with markup wherever a customer, a shop or a model can put text."""
    order = desk.order(
        number=f"{MARKUP}{Order.objects.count()}",
        customer=customer,
        source="manual",
        customer_name=MARKUP,
        shipping_address=MARKUP,
        lines=[{"sku": MARKUP, "name": MARKUP, "quantity": 1, "unit_price": "80"}],
        shipments=[{"carrier": MARKUP, "tracking_number": MARKUP, "status": MARKUP}],
    )
    ticket = call("create_ticket", title=MARKUP, description=MARKUP)
    refund = call("refund_order", order_number=order.number, amount=5, reason=MARKUP)
    calls = together(call(MARKUP), ticket, refund) | {"content": MARKUP}
    task = call("create_ticket", title=MARKUP, description=MARKUP, kind="task")
    model.will(
        together(task, refund),
        say(MARKUP),
        *[calls, say(MARKUP)] * 2,
        calls,
        call("hand_over", reason=MARKUP),
    )
    approved, rejected, _waiting, handed_over = (
        desk.receive(MARKUP, customer, subject=MARKUP, route="agent") for _ in range(4)
    )
    desk.supervisor.approve(approved.proposal)
    desk.agent.does(conversation.add_note, approved.inquiry, MARKUP)
    desk.agent.reply(rejected, MARKUP)
    desk.agent.reject(rejected.proposal, MARKUP)
    assert handed_over.run.status == "handed_over"


def detail_pages(desk):
    parts = {
        Inquiry: ["", "queue/", "thread/", "sidebar/"],
        Proposal: ["", "live/", "edit/", "reject/"],
        Run: ["", "live/"],
        Order: ["", "live/", "ask/refund_order/"],
        Ticket: ["", "live/", "edit/", "link/", "announce/"],
    }
    for model, endings in parts.items():
        yield from (row.get_absolute_url() + end for row in model.objects.all() for end in endings)
    to_do = Action.objects.to_do().get()
    yield from (f"/to-dos/{to_do.pk}/{outcome}/" for outcome in ("done", "impossible"))
    yield f"/settings/people/{desk.agent.pk}/"


def test_every_page_renders_on_an_empty_desk_and_says_what_to_do(desk):
    pages = {url: desk.admin.sees(url) for url in LISTS + OTHERS}

    for url in ("/inbox/", "/approvals/", "/to-dos/?all", "/orders/", "/tickets/"):
        assert 'class="empty"' in pages[url]


def test_every_page_and_dialog_renders_and_shows_outside_text_as_text(desk, model):
    busy_day(desk, model)

    pages = {url: desk.admin.sees(url) for url in [*LISTS, *detail_pages(desk)]}

    assert [url for url, html in pages.items() if "<i>" in html] == []
    for row in (Inquiry, Proposal, Run, Order, Ticket):
        assert "&lt;i&gt;x&lt;/i&gt;{{ 7|add:7 }}" in pages[row.objects.first().get_absolute_url()]


def test_staff_pages_need_signing_in(desk, model, client):
    busy_day(desk, model)

    for url in [*LISTS, *detail_pages(desk)]:
        assert client.get(url).url.startswith("/account/login/"), url
    assert "/account/login/" in client.get("/inbox/queue/", HTTP_HX_REQUEST="true")["HX-Redirect"]


def test_lists_make_no_more_queries_as_they_grow(desk, model):
    api, browser = desk.admin.api(), desk.admin.browser
    calls = [f"/api/v1/{kind}/" for kind in ("orders", "inquiries", "proposals", "runs", "tickets")]

    def queries(url):
        with CaptureQueriesContext(connection) as made:
            assert (api if url in calls else browser).get(url).status_code == 200
        return len(made)

    busy_day(desk, model)
    api.get("/api/v1/teams/")  # The first call notes the key's use.
    few = {url: queries(url) for url in LISTS + calls}
    for name in ("omar", "li"):
        busy_day(desk, model, f"{name}@example.org")
        desk.hire("agent", name)

    assert {url: queries(url) for url in few} == few


def test_odd_addresses_are_never_a_server_error(desk):
    chat, huge = desk.asks_for_refund(desk.order()), "9" * 40
    desk.admin.browser.cookies["zone"] = "../nowhere"

    for url in LISTS:
        desk.admin.sees(f"{url.partition('?')[0]}?page={huge}&q=%00%25&queue=%00")
    for kind in ("inquiries", "cards", "runs", "orders", "tickets", "settings/people"):
        assert desk.admin.browser.get(f"/{kind}/{huge}/").status_code == 404
    for verb in ("send", "link"):
        assert desk.admin.clicks(f"/inquiries/{chat.pk}/{verb}/{huge}/").status_code == 404


def test_times_are_shown_in_the_viewers_zone(desk):
    order = desk.order(placed_at="2024-09-01T20:00:00Z")
    desk.agent.browser.cookies["zone"] = "Asia/Shanghai"

    assert "Sept. 2, 2024" in desk.agent.sees(order.get_absolute_url())


def test_a_poll_gets_nothing_until_something_changes(desk):
    chat = desk.receive("Hi", route="none")
    url = f"/inquiries/{chat.pk}/thread/"
    shown = {"X-Stamp": desk.agent.browser.get(url)["X-Stamp"]}

    assert desk.agent.browser.get(url, headers=shown).status_code == 204
    chat.writes("Still there?", route="none")
    assert "Still there?" in desk.agent.browser.get(url, headers=shown).text
