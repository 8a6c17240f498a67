from datetime import timedelta

import pytest
from django.db.models import F

from accounts.models import User
from tests.composer.window import Window
from tickets.composer import mentions
from tickets.models import Notification
from tickets.models.composer import Draft, Presence

pytestmark = pytest.mark.usefixtures("stopped_clock")


def others(person, chat):
    return person.clicks(f"/inquiries/{chat.pk}/presence/").text.strip()


def test_a_colleague_is_shown_viewing_then_writing_and_then_no_more(desk, chat, hire):
    sam = hire("Sam Reed")
    assert others(sam, chat) == ""
    assert "Sam Reed is viewing this" in others(desk.agent, chat)

    Window(sam, chat, "note").autosaves("Hmm")
    assert "Sam Reed is writing a note" in others(desk.agent, chat)
    Window(sam, chat).autosaves("Dear Maya")
    assert "Sam Reed is writing a reply" in others(desk.agent, chat)

    Draft.objects.update(updated_at=F("updated_at") - timedelta(minutes=1))
    assert "Sam Reed is viewing this" in others(desk.agent, chat)
    Presence.objects.update(seen_at=F("seen_at") - timedelta(seconds=16))
    assert others(desk.agent, chat) == ""


def test_a_colleague_who_moves_on_is_gone_at_once(desk, chat):
    others(desk.admin, chat)
    others(desk.admin, desk.receive("And mine?", route="none"))

    assert others(desk.agent, chat) == ""


def test_a_poll_soon_after_the_last_writes_nothing(desk, chat):
    others(desk.agent, chat)
    seen_at = Presence.objects.get().seen_at
    others(desk.agent, chat)

    assert Presence.objects.get().seen_at == seen_at


def test_a_mention_in_a_note_notifies_once_and_one_in_a_reply_does_not(desk, chat, hire):
    sam, ana = hire("Sam Reed"), hire("Ana Diaz")
    Window(ana, chat).sends("I will ask @Sam.")
    assert not Notification.objects.exists()

    assert Window(ana, chat, "note").sends("@sam, or rather @Sam Reed. Signed, @Ana") == ""

    told = Notification.objects.get()
    assert told.user == sam.user
    assert "Ana Diaz mentioned you" in sam.sees("/notifications/")


def test_the_author_is_told_when_the_person_mentioned_cannot_see_the_inquiry(desk, chat, hire):
    hire("Sam Reed").user.teams.clear()

    warning = Window(desk.agent, chat, "note").sends("@Sam can you look?")

    assert warning == "Sam Reed cannot see this inquiry, so was not told of your note."
    assert not Notification.objects.exists()
    assert "Cannot see this inquiry" in desk.agent.sees(f"/inquiries/{chat.pk}/mentions/?q=ree")


def test_who_a_mention_means(hire):
    for name in ("Sam Reed", "Sam Ito", "Ann", "王伟"):
        hire(name)

    for text, meant in {
        "@Sam Ito please": ["Sam Ito"],
        "@sam": ["Sam Reed", "Sam Ito"],
        "(@sam.reed@shop.example).": ["Sam Reed"],
        "请＠王伟看一下": ["王伟"],
        "@Anna, @Anné, bob@ann.example, @ann@elsewhere.example, @": [],
    }.items():
        assert [person.name for person in mentions.in_text(text)] == meant, text


def test_suggestions_tell_namesakes_apart_and_leave_out_oneself(desk, chat, hire):
    me, _sam, twin = hire("Sam Ito"), hire("Sam Reed"), desk.hire("agent", "twin")
    User.objects.filter(pk=twin.pk).update(name="Sam Reed")

    offered = me.sees(f"/inquiries/{chat.pk}/mentions/?q=sa")

    assert 'data-text="@sam.reed@shop.example "' in offered
    assert 'data-text="@twin@shop.example "' in offered
    assert "Sam Ito" not in offered
