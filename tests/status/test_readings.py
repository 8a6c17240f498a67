from datetime import timedelta

from django.core.mail import send_mail
from django.utils import timezone

from accounts import sealing
from accounts.models import Desk
from agent.models import Provider, WebhookEndpoint, Worker
from agent.status import watching
from agent.status.heartbeat import Heart
from tests.status.conftest import reading, unwell
from tests.support.model import Raw, say
from tests.system.conftest import closed_port  # noqa: F401
from tickets.mail.mailboxes import health
from tickets.mail.mailboxes.faults import Fault
from tickets.models import Mailbox, OutgoingMail


def gauge(part, name):
    return next(each.values for each in reading(part).gauges if each.name == name)


def test_a_new_desk_with_a_worker_is_well(desk, heart):
    assert unwell() == []
    assert "Everything that is in use is working." in desk.admin.sees("/settings/status/")


def test_a_worker_that_falls_silent_is_gone_and_one_that_stops_leaves_no_trace(desk, live):
    killed, stopped = Heart(), Heart()
    killed.beat()
    stopped.beat()
    stopped.stop()
    stopped.beat()
    assert gauge("workers", "workers") == {"alive": 2, "gone": 0}

    live(30)
    assert gauge("workers", "workers") == {"alive": 1, "gone": 1}
    assert unwell() == []


def test_a_gone_worker_is_forgotten_after_an_hour(desk, heart, clock):
    clock(3601)
    Heart().beat()

    assert Worker.objects.count() == 1


def test_with_no_worker_the_page_says_what_to_do(desk, heart, clock):
    clock(31)

    assert unwell() == ["workers", "scheduler"]
    assert "Start <code>countersign worker</code>" in desk.admin.sees("/settings/status/")


def test_a_silent_scheduler_is_seen_beside_a_live_worker(desk, heart, clock):
    clock(31)
    heart.beat()
    assert unwell() == ["scheduler"]

    watching.note_schedule()
    assert unwell() == []


def test_a_worker_cut_off_from_redis_says_so_and_is_not_healthy(
    desk,
    heart,
    settings,
    tmp_path,
    closed_port,  # noqa: F811
):
    heart.beat(tmp_path / "well")
    settings.REDIS_URL = f"redis://127.0.0.1:{closed_port}/0"
    heart.beat(tmp_path / "cut off")

    assert unwell() == ["broker"]
    assert ((tmp_path / "well").exists(), (tmp_path / "cut off").exists()) == (True, False)


def test_work_that_nobody_takes_up_is_late_after_two_minutes(desk, clock):
    approved = desk.asks_for_refund(desk.order())
    with desk.paused():
        desk.supervisor.approve(approved.proposal)
        clock(60)
        desk.receive("Hello?", sender="else@example.org")
        assert not reading("queues").is_unwell
        clock(61)

        ages = gauge("queues", "queue_oldest_age_seconds")
        assert {kind: age // 30 for kind, age in ages.items() if age} == {
            "executions": 4,
            "runs": 2,
        }
        assert reading("queues").is_unwell

    assert set(gauge("queues", "queue_length").values()) == {0}


def test_a_card_that_waited_for_its_to_do_is_not_late(desk, clock):
    asked = desk.asks_for_refund(desk.order(source="manual"))
    desk.supervisor.approve(asked.proposal)
    clock(86400)
    assert gauge("queues", "queue_length")["executions"] == 0

    with desk.paused():
        desk.supervisor.completes(asked.proposal)
        assert gauge("queues", "queue_length")["executions"] == 1
        assert not reading("queues").is_unwell


def test_a_mailbox_that_fails_or_is_not_heard_from(desk, clock):
    box = Mailbox.objects.create(address="help@shop.example", checked_at=timezone.now())
    Mailbox.objects.create(address="quiet@shop.example", receives_by="mailgun")
    assert reading("mailboxes").state == "well"

    health.note(box, Fault("not_stored"))
    assert gauge("mailboxes", "mailboxes") == {"well": 1, "paused": 0, "failing": 1}
    health.clear(box)
    assert reading("mailboxes").state == "well"

    clock(601)
    assert [row.is_unwell for row in reading("mailboxes").rows] == [True, False]


def test_a_mail_server_that_stays_away_shows_in_the_outbox(desk, settings, closed_port):  # noqa: F811
    settings.EMAIL_BACKEND = "tickets.mail.outbox.OutboxBackend"
    settings.SMTP = {"host": "127.0.0.1", "port": closed_port}
    send_mail("Hello", "There", None, ["agent@shop.example"])
    desk.work()
    assert (gauge("outbox", "outbox_length"), reading("outbox").state) == (1, "well")
    assert gauge("queues", "queue_length")["outgoing_mail"] == 0

    desk.sweep()
    desk.sweep()

    assert reading("outbox").state == "warning"
    assert [row.text for row in reading("outbox").rows] == [OutgoingMail.objects.get().error]


def test_a_model_is_unwell_after_three_runs_fail_and_well_once_one_does_not(desk, model):
    model.will(*[Raw("{}", 404)] * 3, say("Hello."))
    states = []
    for _run in range(4):
        desk.receive("Hello?", route="agent")
        states.append(reading("model").state)

    assert states == ["well", "well", "warning", "well"]


def test_a_refused_key_is_the_models_state(desk, model):
    model.will(Raw("{}", 401))
    desk.receive("Hello?", route="agent")

    assert (reading("model").state, reading("model").summary) == ("down", Provider.current().fault)


def test_an_endpoint_that_fails_is_named_as_text(desk):
    WebhookEndpoint.objects.create(name="<b>Depot</b>", failing_since=timezone.now())

    assert reading("webhooks").state == "warning"
    assert "&lt;b&gt;Depot" in desk.admin.sees("/settings/status/")


def test_entries_that_nobody_seals(desk, clock):
    desk.order()
    clock(121)
    assert reading("audit").state == "warning"

    sealing.seal()
    assert reading("audit").state == "well"


def test_a_backup_is_overdue_after_a_missed_night(desk):
    assert reading("backups").state == "unused"
    for hours, state in ((25, "well"), (27, "warning")):
        Desk.objects.update(backed_up_at=timezone.now() - timedelta(hours=hours))
        assert reading("backups").state == state
