from tests.support.desk import CUSTOMER, Conversation
from tests.support.model import say
from tickets.customers import known
from tickets.models import Contact, Customer, Inquiry, Order, OutgoingMail

CALLER = {"name": "Ada Park", "phone": "555 0100"}


def submit(desk, channel="phone", body="She asks about delivery.", **fields):
    data = {"channel": channel, "subject": "Delivery", "body": body, **fields}
    response = desk.agent.browser.post("/inquiries/new/", data)
    desk.work()
    return response


def opened(desk, **fields):
    assert submit(desk, **fields).status_code == 302
    return Conversation(desk, Inquiry.objects.latest("pk").pk)


def test_a_caller_is_recognised_by_their_number_and_may_then_give_an_address(desk):
    first = opened(desk, **CALLER)
    second = opened(desk, phone="555-0100", email="Ada@example.org")

    assert Customer.objects.get().addresses == ["ada@example.org"]
    assert [chat.inquiry.address for chat in (first, second)] == ["", "ada@example.org"]
    assert (first.inquiry.channel, first.inquiry.owner) == ("phone", desk.agent.user)


def test_a_known_number_is_no_way_to_attach_an_address_to_someones_orders(desk):
    desk.order().customer.contacts.create(kind="phone", value="5550100")

    response = submit(desk, **CALLER, email="eve@example.org")

    assert "does not have the right" in response.text
    assert (Contact.objects.count(), Inquiry.objects.count()) == (2, 0)
    assert desk.audited("access.refused") == [{"ability": "merge_customers"}]


def test_a_mistake_keeps_what_was_typed(desk):
    customer = known.with_address(CUSTOMER)
    strangers = ({"known": f"{customer.pk}:eve@example.org"}, {"known": "9" * 30 + ":"})

    for fields in ({}, {"name": "Ada", "phone": "soon"}, *strangers):
        page = submit(desk, **fields).text
        assert "errorlist" in page
        assert "She asks about delivery." in page
    assert not Inquiry.objects.exists()


def test_a_conversation_that_we_start_is_mailed_under_its_own_subject(desk, mailbox):
    chosen = f"{known.with_address(CUSTOMER).pk}:{CUSTOMER}"

    chat = opened(desk, channel="staff", known=chosen, body="Your parcel is late.")

    assert (mailbox.recipients, mailbox.letters[0]["Subject"]) == ([CUSTOMER], "Delivery")
    assert (chat.inquiry.status, chat.run) == ("waiting", None)


def test_with_no_address_an_approved_reply_stays_in_view_until_it_is_passed_on(desk, mailbox):
    order = desk.order(customer="")
    customer = Customer.objects.create(name="Ada Park")
    Order.objects.update(customer=customer)
    body = f"{order} arrived broken, I want my money back"
    chat = opened(desk, known=f"{customer.pk}:", subject="Broken kettle", body=body)

    desk.supervisor.edit(chat.proposal, reply=f"{chat.proposal.reply} Take care.")
    desk.supervisor.approve(chat.proposal)

    assert (desk.refunded(order), chat.inquiry.status, mailbox.letters) == (80, "open", [])
    assert "Copy and mark as sent" in desk.agent.sees(chat.inquiry.get_absolute_url())
    url = f"/inquiries/{chat.pk}/sent/{OutgoingMail.objects.get(to='').reply_id}/"
    assert [desk.agent.clicks(url).status_code for _ in range(2)] == [204, 409]
    detail = desk.agent.api().get(f"/api/v1/inquiries/{chat.pk}/").json()
    assert (detail["status"], detail["customer_email"]) == ("waiting", "")
    assert detail["messages"][-1]["delivery"] == "copied"


def test_the_loop_drafts_for_a_caller_with_no_address(desk, model):
    model.will(say("Could you tell us more?"))
    chat = opened(desk, **CALLER, subject="Zzyzx", body="Qwerty plugh")

    assert (chat.proposal.reply, chat.proposal.recipient) == ("Could you tell us more?", "")


def test_a_reply_can_be_mailed_once_the_customer_has_given_an_address(desk, mailbox):
    chat = opened(desk, **CALLER, channel="staff")
    send = f"/inquiries/{chat.pk}/send/{OutgoingMail.objects.get().reply_id}/"
    assert desk.agent.clicks(send).status_code == 409

    page = chat.inquiry.customer.get_absolute_url()
    desk.agent.clicks(f"{page}contacts/", {"kind": "email", "value": "ada@example.org"})
    desk.agent.clicks(f"/inquiries/{chat.pk}/address/", {"address": "ada@example.org"})
    desk.agent.clicks(send)

    assert (mailbox.recipients, chat.inquiry.status) == (["ada@example.org"], "waiting")


def test_a_caller_who_gave_only_a_name_can_be_opened_and_found_again(desk):
    chat = opened(desk, name="Ada Park")
    customer = chat.inquiry.customer_id

    for url in (f"{chat.pk}/", "new/customers/?q=Ada", f"new/?customer={customer}"):
        assert "Ada Park" in desk.agent.sees(f"/inquiries/{url}")
