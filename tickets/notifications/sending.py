"""Tells people of their work. Call these inside the change's own transaction."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from django.conf import settings
from django.utils import translation

from accounts import mail
from accounts.models import Ability, User
from tickets.models import Inquiry, Notification, Ticket

Work = Inquiry | Ticket


@dataclass(frozen=True)
class News:
    text: Callable[[], str]
    """Called in each reader's language. It may be mailed, so it quotes no customer."""
    url: str
    about: Work | None = None
    topic: str = ""
    """Newer news on a topic takes the place of what is still unread, and `settle` ends it."""


def notify(
    people: Iterable[User], about: Work, text: Callable[[], str], *, topic: str = ""
) -> None:
    news = News(text, about.get_absolute_url(), about, topic)
    tell(people, news, may_hear=lambda person: can_see(person, about))


def tell(people: Iterable[User], news: News, *, may_hear: Callable[[User], bool]) -> None:
    """Tell each of these once, and the deputies of those who are away."""
    readers: dict[User, User | None] = dict.fromkeys(people)
    for person in list(readers):
        if person.is_away and person.deputy:
            readers.setdefault(person.deputy, person)
    is_watched = isinstance(news.about, Inquiry) and news.about.is_watch_only
    by_mail = bool(readers) and not is_watched and mail.is_set_up()
    rows = [
        _written_for(reader, news, instead_of, by_mail)
        for reader, instead_of in readers.items()
        if reader.is_active and may_hear(reader)
    ]
    if rows and news.topic:
        told = [row.user for row in rows]
        Notification.objects.unread().filter(topic=news.topic, user__in=told).delete()
    Notification.objects.bulk_create(rows)


def tell_admins(news: News) -> None:
    tell(User.objects.admins(), news, may_hear=lambda person: person.can(Ability.ADMINISTER))


def is_reached(person: User, may_hear: Callable[[User], bool]) -> bool:
    """Whether telling them tells someone who is there: them, or their deputy."""
    reader = person.deputy if person.is_away else person
    return reader is not None and reader.is_active and not reader.is_away and may_hear(reader)


def settle(*topics: str) -> None:
    """These have been dealt with, so nobody needs to hear of them any more."""
    Notification.objects.filter(topic__in=topics).mark_read()


def can_see(person: User, work: Work) -> bool:
    """`in_teams_of`, for work that is in hand already."""
    is_theirs = person.can(Ability.ALL_TEAMS) or work.owner_id == person.pk
    return is_theirs or work.team_id in person.team_ids


def in_language_of(person: User) -> AbstractContextManager[None]:
    return translation.override(person.language or settings.LANGUAGE_CODE)


def _written_for(reader: User, news: News, instead_of: User | None, by_mail: bool) -> Notification:
    with in_language_of(reader):
        text = str(news.text())
    return Notification(
        user=reader,
        text=text,
        url=news.url,
        inquiry=news.about if isinstance(news.about, Inquiry) else None,
        ticket=news.about if isinstance(news.about, Ticket) else None,
        topic=news.topic,
        instead_of=instead_of,
        awaits_mail=by_mail and reader.wants_mail and not reader.is_away,
    )
