from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import sealing
from accounts.models import Desk
from agent.status.heartbeat import Heart
from tickets.models import Notification

BANNER = "A part of the desk is failing"


@pytest.fixture
def admin(desk):
    admin = desk.admin
    sealing.seal()
    return admin


def unread():
    return list(Notification.objects.unread().values_list("user__email", "text"))


def test_admins_alone_see_a_banner_once_no_worker_is_left(desk, admin, live, clock):
    live(90)
    assert BANNER not in admin.sees("/inbox/")

    clock(61)
    assert BANNER in admin.sees("/inbox/")
    assert BANNER not in desk.supervisor.sees("/inbox/")

    Heart().beat()
    assert BANNER not in admin.sees("/inbox/")


def test_trouble_that_lasts_is_told_once_and_taken_back(desk, admin, live):
    with desk.paused():
        desk.receive("Hello?")
        sealing.seal()
        live(120)
        assert (unread(), Desk.objects.get().is_well) == ([], True)

        live(30)
        [told] = Notification.objects.all()
        live(30)
        assert list(Notification.objects.all()) == [told]
        assert unread() == [(admin.user.email, "A part of the desk needs attention: Queued work.")]
        assert BANNER in admin.sees("/inbox/")

    sealing.seal()
    live(15)
    assert not Notification.objects.unread().filter(topic="status:queues").exists()
    assert BANNER not in admin.sees("/inbox/")


def test_a_late_backup_is_told_without_a_banner(desk, admin, live):
    Desk.objects.update(backed_up_at=timezone.now() - timedelta(days=2))
    live(30)

    assert unread() == [(admin.user.email, "A part of the desk needs attention: Backups.")]
    assert Desk.objects.get().is_well
