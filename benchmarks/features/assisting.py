"""What the assistant does."""

from agent.proposals import decisions
from benchmarks.features.case import Case
from tests.support.desk import CUSTOMER, Conversation
from tests.support.model import refund, say
from tickets.inquiries import conversation


def cases(scene):
    """From a message that is stored until its card is, or from a click until its outcome."""
    desk, model = scene.desk, scene.model

    def writes(words, route="auto", in_thread=False, status="delivered"):
        order = scene.new_order(status=status)
        if route == "agent":
            model.will(refund(order, "5.00"), say(f"We have refunded $5.00 on order {order}."))
        words = words.format(order)
        if in_thread:
            return scene.writes_again(words, route)
        inquiry = conversation.start(None, address=CUSTOMER, body=words, channel="api", route=route)
        return Conversation(desk, inquiry.pk)

    def approves():
        card = scene.new_card()
        decisions.approve(desk.admin.user, card, card.version)
        return Conversation(desk, card.inquiry_id)

    def work(chat):
        desk.work()
        card = chat.proposal
        return f"{chat.run.path} {card.status} {card.reply}" if card else chat.run.stop_reason

    broken, by_workflow, by_loop = (
        "{} arrived broken, I want my money back",
        "^workflow pending",
        "^agent pending",
    )
    for name, prepare, expecting in [
        ("a refund, by workflow", lambda: writes(broken), by_workflow),
        (
            "where an order is, by workflow",
            lambda: writes("Where is order {}?", status="pending"),
            by_workflow,
        ),
        ("a refund, by the loop", lambda: writes(broken, "agent"), by_loop),
        ("the same in the long inquiry", lambda: writes(broken, "agent", True), by_loop),
        ("carrying out a card", approves, "executed"),
    ]:
        yield Case("assistant", name, work, expecting, prepare)
