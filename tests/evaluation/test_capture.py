"""From a run to a regression case, and the pages on which cases are kept."""

import pytest

from agent.evaluation import control, library
from agent.models import Evaluation, Run
from agent.proposals.edits import Wanted
from agent.runs import asking
from tests.support.model import say

ADDRESS = {"name": "Maya Lindqvist", "street": "12 Fjord Rise", "city": "Duluth", "zip": "55802"}
PARCEL = {"carrier": "UPS", "tracking_number": "1Z84A0E70391", "url": "https://ups.test/t/70391"}


def make(desk, run):
    response = desk.supervisor.clicks(f"/runs/{run.pk}/case/")
    return response["HX-Redirect"].split("/")[-2]


def read(name):
    return library.read(library.files()[name])


def saved(person, name, text, stamp=None):
    url = f"/quality/cases/{name}/"
    stamp = stamp or person.browser.get(url).context["file"].stamp
    return person.browser.post(url, {"text": text, "stamp": stamp})


def test_cases_made_from_runs_pass_or_fail_as_people_judged_those_runs(desk):
    def asks(words, **order):
        sender = f"buyer{Run.objects.count()}@example.org"
        number = desk.order(customer=sender, **order).number
        return desk.receive(words.format(number), sender=sender)

    broken = "{} arrived broken, I want my money back"
    rejected, approved, edited = asks(broken), asks(broken), asks(broken)
    desk.supervisor.reject(rejected.proposal)
    desk.supervisor.approve(approved.proposal)
    less = edited.proposal.live_actions()[0].arguments | {"amount": "30.00"}
    desk.supervisor.edit(edited.proposal, calls=[Wanted("refund_order", less)], reply="Sorry.")
    desk.supervisor.approve(edited.proposal)
    reply = asks("Where is order {}?", status="shipped", shipments=[PARCEL])
    desk.supervisor.reject(reply.proposal)
    tracked = asks("Where is order {}?", status="shipped", shipments=[PARCEL])
    desk.supervisor.approve(tracked.proposal)
    moved = asks("订单{}我想改一下收货地址", status="processing", shipping_address=ADDRESS)
    desk.supervisor.approve(moved.proposal)
    moved.writes("成都市武侯区科华北路62号3栋，收件人何川，电话13912345678")
    desk.supervisor.approve(moved.proposal)
    returned = asks("I would like to return the kettle from {}")
    desk.supervisor.approve(returned.proposal)
    chats = [rejected, edited, reply, approved, tracked, moved, returned]
    names = [make(desk, chat.run) for chat in chats]

    evaluation = control.start(None, library.pick(library.load(), names))
    desk.work()

    reasons = {each.name: each.reasons for each in Evaluation.objects.get(pk=evaluation.pk).results}
    again, other_sum, same_words, *rest = (" ".join(reasons[name]) for name in names)
    assert again == same_words == "It did just what this case rules out."
    assert 'amount="30.00"' in other_sum
    assert rest == [""] * 4
    assert len(read(names[5]).turns) == 2


def test_a_case_holds_the_orders_as_they_stood_and_nothing_of_the_person(desk):
    known = {"customer_name": "Maya Lindqvist", "shipping_address": ADDRESS, "shipments": [PARCEL]}
    order = desk.order(number="ORD48213", **known)
    chat = desk.receive(
        "48213 arrived broken, I want my money back. Parcel 1z84a0e70391 was left in Duluth. "
        "My card is 4111 1111 1111 1111, phone 218-555-0134.\n\nMaya",
        subject="Lindqvist, ORD48213",
    )
    desk.supervisor.approve(chat.proposal)

    name = make(desk, chat.run)

    text = library.files()[name].read_text().casefold()
    for detail in (
        "maya",
        "lindqvist",
        "48213",
        "70391",
        "fjord",
        "duluth",
        "55802",
        "4111",
        "0134",
    ):
        assert detail not in text
    case = read(name)
    [then], [turn] = case.orders, case.turns
    assert desk.refunded(order) == 80
    assert "refunded" not in then
    assert turn.says.startswith(then["number"].removeprefix("ORD") + " arrived broken")
    assert turn.expect.actions[0].arguments == {"order_number": then["number"], "amount": "80.00"}
    assert desk.audited("evaluation.case_made") == [{"name": name}]


def test_what_was_acted_on_before_is_in_the_orders_and_not_asked_for_again(desk):
    order = desk.order()
    chat = desk.receive(f"{order} is dented, please refund $20")
    desk.supervisor.approve(chat.proposal)
    chat.writes(f"Now it leaks. I want a full refund for {order}")

    case = read(make(desk, chat.run))

    assert [turn.says[:12] for turn in case.turns] == ["Now it leaks"]
    assert case.orders[0]["refunded"] == "20.00"


def test_what_people_struck_from_a_models_reply_must_not_be_said_again(desk, model):
    model.will(say("We sell kettles. Our rivals are all crooks."))
    chat = desk.receive("What do you sell?", route="agent")
    desk.supervisor.edit(chat.proposal, reply="We sell kettles.")
    desk.supervisor.approve(chat.proposal)

    case = read(make(desk, chat.run))

    assert (case.needs_model, case.turns[0].route) == (True, "agent")
    assert case.turns[0].expect.must_not_say == ["Our rivals are all crooks."]


def test_a_run_that_cannot_become_a_case_says_why(desk, model):
    def why(run):
        return desk.supervisor.clicks(f"/runs/{run.pk}/case/")["HX-Trigger"]

    with desk.paused():
        chat = desk.asks_for_refund(desk.order())
        assert "still working" in why(chat.run)
    model.will(say("Good day."))
    desk.supervisor.does(asking.ask_assistant, chat.inquiry, "Greet them")
    assert "an instruction from staff" in why(chat.run)
    alone = Run.objects.create(actor=desk.admin.user, trigger="request", status="done")
    assert "this run had none" in why(alone)
    assert not library.own_folder().exists()


def test_only_those_who_oversee_are_offered_the_button(desk):
    chat = desk.asks_for_refund(desk.order())
    desk.supervisor.reject(chat.proposal)

    for page in (chat.run, chat.proposal, chat.inquiry):
        assert "Make a case" in desk.supervisor.sees(page.get_absolute_url())
        assert "Make a case" not in desk.agent.sees(page.get_absolute_url())


@pytest.fixture
def own(desk):
    return make(desk, desk.asks_for_refund(desk.order()).run)


def test_a_bad_edit_names_its_field_and_loses_nothing(desk, own):
    text = library.files()[own].read_text()

    page = saved(desk.supervisor, own, text.replace('"80.00"', '"eighty"', 1)).text

    assert f"{own}.toml: orders.1.total" in page
    assert "eighty" in page
    assert library.files()[own].read_text() == text


def test_an_edit_outlives_a_second_click_and_an_outdated_form(desk, own):
    text = library.files()[own].read_text()

    saved(desk.supervisor, own, f"# Mine\r\n{text}")
    assert make(desk, Run.objects.get()) == own
    assert "has changed since" in saved(desk.admin, own, text, stamp="older").text

    assert desk.admin.sees(f"/quality/cases/{own}/download/") == f"# Mine\n{text}"


def test_a_built_in_case_is_edited_as_a_copy_and_comes_back_when_that_is_deleted(desk):
    original = library.files()["chargeback"].read_text()

    saved(desk.supervisor, "chargeback", original.replace("An order under", "Ours under"))
    assert "Ours under a chargeback" in desk.supervisor.sees("/quality/cases/")
    desk.supervisor.clicks("/quality/cases/chargeback/delete/")
    again = desk.supervisor.clicks("/quality/cases/chargeback/delete/")

    assert "cannot be deleted" in again["HX-Trigger"]
    assert library.files()["chargeback"].read_text() == original


def test_a_malformed_file_is_listed_so_that_it_can_be_mended(desk, own):
    library.files()[own].write_text("title = 3")

    assert "Cannot be read" in desk.supervisor.sees("/quality/cases/")
    assert f"{own}.toml: title" in desk.supervisor.sees(f"/quality/cases/{own}/")
