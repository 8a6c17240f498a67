import re

from tests.support.desk import CUSTOMER, refused
from tests.support.model import say
from tickets.customers import contacts, known, merging, notes
from tickets.models import Contact, Customer, Order
from tickets.search import index

WORK = "maya@work.example"


def both():
    return known.with_address(WORK), known.with_address(CUSTOMER)


def preview(person):
    duplicate, into = both()
    url = f"{into.get_absolute_url()}merge/{duplicate.pk}/"
    return url, {"shown": re.search(r'name="shown" value="(\w+)"', person.sees(url))[1]}


def test_everything_follows_a_merge(desk):
    order = desk.order(customer=WORK, customer_name="Maya Chen")
    chat = desk.receive("Hi", sender=WORK, route="none")
    duplicate, into = both()
    desk.agent.does(notes.add, duplicate, "Prefers mornings.")
    duplicate.tickets.create(title="Leak", team=chat.inquiry.team)

    desk.supervisor.browser.post(*preview(desk.supervisor))

    kept = Customer.objects.get()
    assert (kept, kept.name, set(kept.addresses)) == (into, "Maya Chen", {WORK, CUSTOMER})
    assert (kept.orders.get(), kept.inquiries.get().address) == (order, WORK)
    assert (kept.notes.count(), kept.tickets.count()) == (1, 1)
    assert desk.audited("customer.merged")[0]["duplicate"] == duplicate.pk


def test_an_agent_cannot_merge(desk):
    assert desk.agent.browser.post(*preview(desk.supervisor)).status_code == 403
    assert Customer.objects.count() == 2


def test_an_address_added_since_the_preview_stops_the_merge(desk):
    shown = preview(desk.supervisor)
    desk.admin.does(contacts.add, both()[0], "email", "eve@example.org")

    assert "Look again" in desk.supervisor.browser.post(*shown).text
    assert Customer.objects.count() == 2


def test_a_merge_does_not_lift_a_suspension_or_happen_twice(desk):
    duplicate, into = both()
    Customer.objects.filter(pk=duplicate.pk).update(account_status="suspended")
    with refused("statuses_differ"):
        desk.supervisor.does(merging.merge, duplicate, into)

    Customer.objects.update(account_status="active")
    desk.supervisor.does(merging.merge, duplicate, into)
    with refused("customer_gone"):
        desk.supervisor.does(merging.merge, into, duplicate)


def test_a_waiting_refund_survives_a_merge_and_must_be_looked_at_again(desk):
    order = desk.order(customer=WORK)
    chat = desk.asks_for_refund(order, sender=WORK)
    seen = chat.proposal

    desk.supervisor.does(merging.merge, *both())

    assert (chat.proposal, chat.proposal.version) == (seen, seen.version + 1)
    desk.supervisor.approve(chat.proposal)
    assert desk.refunded(order) == 80


def test_a_draft_that_knew_no_orders_is_written_again(desk, model):
    order = desk.order()
    model.will(say("Which order do you mean?"), say("Is it about your kettle?"))
    chat = desk.receive("About my purchase", sender=WORK, route="agent")

    desk.supervisor.does(merging.merge, *both())

    assert chat.proposal.reply == "Is it about your kettle?"
    assert [order.number in str(request) for request in model.requests] == [False, True]


def test_an_address_that_is_split_off_takes_its_own_and_loses_the_rest(desk):
    order, own = desk.order(), desk.order(customer=WORK)
    desk.supervisor.does(merging.merge, *both())
    chat = desk.asks_for_refund(order, sender=WORK)
    card = chat.proposal
    assert card.live_actions()

    desk.supervisor.does(contacts.remove, Contact.objects.get(value=WORK))

    card.refresh_from_db()
    assert card.status == "stale"
    assert [each.orders.get() for each in both()] == [own, order]
    assert chat.inquiry.customer.addresses == [WORK]


def test_search_follows_an_address_through_a_merge_and_a_split(desk):
    def found():
        return list(index.matching(Customer.objects.all(), WORK))

    desk.order(customer_name="Maya Chen")
    work = desk.order(customer=WORK, customer_name="Robin")
    duplicate, into = both()

    desk.supervisor.does(merging.merge, duplicate, into)
    assert found() == [into]
    assert work in index.matching(Order.objects.all(), "Chen")

    desk.supervisor.does(contacts.remove, Contact.objects.get(value=WORK))
    assert found() == [known.with_address(WORK)] != [into]


def test_a_card_follows_a_new_reply_address_as_a_new_version(desk):
    chat = desk.asks_for_refund(desk.order())
    url = f"/inquiries/{chat.pk}/address/"
    assert desk.agent.clicks(url, {"address": WORK}).status_code == 400
    desk.admin.does(contacts.add, chat.inquiry.customer, "email", WORK)
    seen = chat.proposal

    desk.agent.clicks(url, {"address": WORK})

    assert (chat.proposal.recipient, chat.proposal.version) == (WORK, seen.version + 1)


def test_a_reply_approved_for_one_address_is_not_sent_to_another(desk):
    chat = desk.asks_for_refund(desk.order(source="manual"))
    desk.admin.does(contacts.add, chat.inquiry.customer, "email", WORK)
    desk.supervisor.approve(chat.proposal)

    desk.agent.does(contacts.send_replies_to, chat.inquiry, WORK)
    desk.supervisor.completes(chat.proposal)

    assert (chat.proposal.status, chat.replies) == ("executed", [])
