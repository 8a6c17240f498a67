"""A small desk with something of everything. All its secrets are made up, and public."""

from contextlib import closing
from datetime import timedelta
from uuid import uuid4

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal import auth as totp
from django.apps import apps
from django.conf import settings
from django.db import connection
from django.utils import timezone

from accounts import keys, sealing
from accounts.models import OpenIDProvider
from agent import models as agent
from agent.approvals import reminders
from agent.events import alerts
from agent.reports.summaries import keeping
from agent.webhooks import outbox
from infrastructure import commands, doorbell, files, leases
from infrastructure.encryption import EncryptedField
from tests.access import rows
from tests.access.test_every_url import stated
from tests.evaluation_pages.finished import case_text
from tests.folders import looking
from tests.intake.post import letter
from tests.support.desk import Desk
from tests.support.model import ScriptedModel, call, say
from tickets import models as tickets
from tickets.mail import intake
from tickets.models.announcements import Announcement

PASSWORD, NOWHERE = "a kettle of fish 42", "https://nowhere.invalid/"


def fill():
    """Returns the record of what it made."""
    settings.ALLOWED_HOSTS.append("testserver")
    commands.migrate()
    desk, patch = Desk(), pytest.MonkeyPatch()
    patch.setattr(doorbell, "_send", lambda task, pk: desk.rung.append((task, pk)))
    patch.setattr(leases._keeper, "start_once", lambda: None)
    record = {"made_at": timezone.now().isoformat(), **_stories(desk)}
    made = rows.make(desk)
    record |= _signing_in(desk)
    _work(desk, made)
    _settings()
    record["secrets"] = _secrets()
    ids = {name: row.pk for name, row in made.items()}
    paths = {path for rule, methods, path in stated(ids) if "GET" in methods and rule != "nobody"}
    client, key = desk.admin.browser, record["api_key"]
    record["pages"] = sorted(p for p in paths if looking.status_of(client, key, p) == 200)
    keeping.catch_up()
    sealing.seal()
    record["rows"] = {
        model._meta.db_table: model._base_manager.count()
        for model in apps.get_models(include_auto_created=True)
    }
    with closing(connection), connection.cursor() as cursor:
        cursor.execute("VACUUM")
    return record


def _stories(desk):
    order, model = desk.order(customer="li@example.org"), ScriptedModel()
    settings.MODEL, settings.MODEL_BASE_URL = "scripted", model.url
    model.will(call("get_order", order_number=order.number), say("Thank you for asking."))
    asked = desk.receive("Is it made of steel?", sender="li@example.org", route="agent")
    settings.MODEL = ""
    model.stop()
    desk.supervisor.approve(asked.proposal)

    mail = letter("水壶的盖子裂了，请问怎么办？", sender="wei@example.org", Subject="盖子")
    mail.add_attachment(bytes(range(256)), "application", "octet-stream", filename="照片.bin")
    mailed = intake.receive(bytes(mail), None).inquiry_id
    desk.supervisor.refund(desk.order("19.99", customer="ana@example.org"), "0.10")
    order = desk.order("64.35", customer="sam@example.org")
    waiting = desk.asks_for_refund(order, sender="sam@example.org", verified=True)
    waiting.inquiry.linked_orders.add(order)
    return {
        "searches": {"盖子": [mailed], "steel": [asked.pk]},
        "card": {"id": waiting.proposal.pk, "order": order.number, "refunds": "64.35"},
    }


def _signing_in(desk):
    admin, secret = desk.admin.user, totp.generate_totp_secret()
    admin.set_password(PASSWORD)
    admin.save()
    EmailAddress.objects.get_or_create(user=admin, email=admin.email)
    totp.TOTP.activate(admin, secret)
    RecoveryCodes.activate(admin)
    body = {"customer_email": "ana@example.org", "body": "Thanks!", "route": "none"}
    desk.admin.api().post("/api/v1/inquiries/", body, headers={"Idempotency-Key": "one"})
    key = keys.issue(None, admin, can_approve=True)
    return {"email": admin.email, "password": PASSWORD, "totp": secret, "api_key": key}


def _work(desk, made):
    inquiry, admin, now = made["inquiry"], desk.admin.user, timezone.now()
    inquiry.tags.create(name="dented")
    made["order"].shipments.create(carrier="DHL", tracking_number="JD0001", status="delivered")
    made["ticket"].comments.create(author=admin, body="The supplier knows.")
    told = Announcement.objects.create(
        ticket=made["ticket"], author=admin, resolution=1, texts={"en": "It works again."}
    )
    told.addressees.create(inquiry=inquiry, address=inquiry.address, status="dropped")
    inquiry.drafts.create(author=admin, kind="note", body="Half a thou")
    tickets.Presence.objects.create(person=admin, inquiry=inquiry, seen_at=now)
    tickets.Rating.objects.create(inquiry=inquiry, score=5)
    tickets.Translation.objects.create(message=made["reply"], language="zh", text="请稍等。")
    made["attempt"].scores.create(scorer=admin)
    made["what_if"].reruns.create(run=made["run"])
    agent.RiskReview.objects.create(proposal=made["approved_card"], level="low", is_done=True)
    agent.Spending.objects.create(day=now.date(), cost="0.00123456")
    agent.Proposal.objects.filter(pk=made["card"].pk).update(created_at=now - timedelta(hours=1))
    reminders.send_due()
    alerts.receive(admin, "checkout", title="Checkout is down", status="firing")
    desk.work()


def _settings():
    for model in (
        *(tickets.Targets, agent.ApprovalSettings, agent.AssistantSettings),
        *(agent.Retention, agent.Watch),
    ):
        model.objects.get_or_create(pk=1)
    now = timezone.now()
    agent.Worker.objects.create(
        id=uuid4(), name="desk 1", started_at=now, seen_at=now, reaches_broker=True
    )
    agent.Provider.objects.create(pk=1, is_on=False, base_url=NOWHERE, input_price="1.25")
    agent.ReplyTemplate.objects.create(key="greeting", language="en", text="Hello,")
    OpenIDProvider.objects.create(pk=1, name="Staff", issuer=NOWHERE, client_id="desk")
    # So that a desk which is started on this folder calls nobody.
    tickets.Mailbox.objects.update(is_paused=True, sends_by="operator")
    agent.McpServer.objects.update(due_at=now + timedelta(days=36500))
    agent.WebhookEndpoint.objects.update(state="paused", events=["inquiry.created"])
    sealing.seal()
    outbox.sweep()
    files.write("cases/kettle.toml", case_text("A broken kettle").encode())
    (settings.DATA_DIR / "mcp.json").write_text('{"mcpServers": {}}')


def _secrets():
    """Every encrypted field gets one."""
    written = {}
    for model in apps.get_models():
        for field in (f for f in model._meta.fields if isinstance(f, EncryptedField)):
            secret = {"url": NOWHERE, "secret_headers": '{"X-Key": "秘密"}'}.get(field.name)
            secret = secret or f"whsec_{field.name.replace('_', '')}".ljust(38, "A")
            assert model.objects.update(**{field.name: secret}), model
            written[f"{model._meta.label}.{field.name}"] = secret
    return written
