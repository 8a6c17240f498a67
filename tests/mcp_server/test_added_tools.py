from agent.custom import schemas
from agent.models import CustomTool
from tests.support.outside_assistant import OutsideAssistant
from tests.support.receiver import answer, receiver  # noqa: F401


def test_an_added_tool_is_offered_and_bound_to_the_inquirys_customer(desk, receiver):  # noqa: F811
    CustomTool.objects.create(
        name="points",
        label="Loyalty points",
        description="The customer's points.",
        schema=schemas.usable({"type": "object", "properties": {"email": {"type": "string"}}}),
        tier="read",
        scope="customer",
        bound_argument="email",
        is_on=True,
        kind="http",
        target={"method": "GET", "url": f"{receiver.url}/points", "seconds": 30, "headers": ""},
    )
    desk.set_rights("agent", ask=frozenset({"points"}))
    receiver.will(answer(body=b'{"points": 40}'))
    assistant = OutsideAssistant(desk.agent, desk.receive("How many points?", route="none"))

    assert "points" in assistant.tools
    assert assistant.call("points", email="ben@example.org") == {"result": {"points": 40}}
    assert [each.path for each in receiver.received] == ["/points?email=maya%40example.org"]
    assert OutsideAssistant(desk.agent).call("points")["code"] == "needs_a_customer"
