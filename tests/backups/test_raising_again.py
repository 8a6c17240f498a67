import pytest

from agent.models import Proposal
from agent.proposals import edits
from agent.runs import asking
from infrastructure.refusals import Conflict
from tests.backups.test_aftermath import restore  # noqa: F401
from tests.support.model import call, say


def test_a_card_with_no_inquiry_is_not_raised_again_without_its_warning(desk, model, restore):  # noqa: F811
    order = desk.order(source="manual")
    model.will(call("refund_order", order_number=order.number, amount="30.00", reason="Late"))
    model.will(say("Staged."))
    desk.supervisor.does(asking.request, f"Refund 30 of {order}.")
    restore()
    desk.order(number=order.number, source="manual", refunded="30.00")
    desk.sweep()

    with pytest.raises(Conflict, match="restored from a backup"):
        desk.supervisor.does(edits.raise_again, Proposal.objects.get())

    assert Proposal.objects.get().status == "stale"
