"""What admins set up."""

from datetime import timedelta

from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.urls import reverse
from django.utils import timezone

from accounts.models import Role, Team, User
from agent.models import (
    AutopilotRule,
    CustomTool,
    Example,
    Grant,
    Intent,
    Lesson,
    McpServer,
    Rule,
    WebhookEndpoint,
)
from agent.webhooks import endpoints
from tests.evaluation_pages.finished import finished
from tests.support.back_end import BackEnd
from tests.support.receiver import Receiver
from tickets.models import Connection, Inquiry, Mailbox


def days(things):
    """Another number at each try."""
    return 100 + things["n"] % 100


def new_person(things):
    return things.desk.hire("agent", f"new{things['n']}").user


def owner_of_many(things):
    Inquiry.objects.filter(pk__in=things["many"]).update(owner=things["new_person"])
    return things["new_person"]


def former_person(things):
    User.objects.filter(pk=things["new_person"].pk).update(is_active=False)
    return things["new_person"]


def signed_in_person(things):
    person = things.desk.hire("agent", f"new{things['n']}")
    person.sees("/inbox/")
    return person.user


def two_factor_person(things):
    TOTP.activate(things["new_person"], generate_totp_secret())
    return things["new_person"]


def new_key(things):
    return things.admin.api_keys.create(digest=things["n"])


def new_team(things):
    return Team.objects.create(name=f"Team {things['n']}")


def team_of_many(things):
    Inquiry.objects.filter(pk__in=things["many"]).update(team=things["new_team"])
    return things["new_team"]


def new_role(things):
    return Role.objects.create(key=f"role{things['n']}", name=f"Role {things['n']}")


def new_intent(things):
    return Intent.objects.create(key=f"intent{things['n']}", name=f"Intent {things['n']}")


def new_rule(things):
    return Rule.objects.create(name=things["n"], phrases="wholesale", intent=things["intent"])


def new_example(things):
    return Example.objects.create(intent=things["intent"], text=f"{things['n']} mugs")


def new_lesson(things):
    return Lesson.objects.create(text=f"Ask for photo {things['n']}.")


def new_attempt(things):
    return finished({"refund": "passed"}).attempts.get()


def new_grant(things):
    terms = {"tools": ["bulk_refund", "set_account_status"], "ceiling": 9, "currency": "USD"}
    terms |= {"uses": 1, "expires_at": timezone.now() + timedelta(days=1)}
    return Grant.objects.create(holder=things.admin, issued_by=things.admin, **terms)


def new_autopilot_rule(things):
    limits = dict.fromkeys(["per_action", "per_customer", "per_day", "sample_percent"], 5)
    kind = f"workflow|{things['new_intent'].key}|||0"
    return AutopilotRule.objects.create(kind=kind, turned_on_by=things.admin, **limits)


def new_tool(things):
    target = {"script": "points", "seconds": 1}
    name = f"points{things['n']}"
    return CustomTool.objects.create(name=name, label="Points", kind="script", target=target)


def new_mcp_server(things):
    return McpServer.objects.create(name=f"Depot {things['n']}")


def new_mailbox(things):
    address = f"help{things['n']}@shop.example"
    things.callback(Mailbox.objects.filter(address=address).delete)
    return Mailbox.objects.create(address=address, preset="mailgun", receives_by="mailgun")


def receiver(things):
    """The webhooks that lead to it go when it does."""
    server = things.enter_context(Receiver())
    things.callback(WebhookEndpoint.objects.filter(name="Depot").delete)
    return server


def new_webhook(things):
    return endpoints.add(things.admin, name="Depot", url=things["receiver"].url, events=[])


def failed_delivery(things):
    return things["new_webhook"].deliveries.create(body="{}", status="failed")


def shop(things):
    things.callback(Connection.objects.all().delete)
    return things.enter_context(BackEnd())


def new_connection(things):
    things.desk.admin.clicks(reverse("new_connection", args=["http"]), things["shop_form"])
    return Connection.objects.get()


def shop_form(things):
    return things["shop"].form | {"name": f"Shop {things['n']}"}
