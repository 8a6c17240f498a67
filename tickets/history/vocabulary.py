"""The words for what audit entries hold. Each app adds its own as it is loaded."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Choices, Model, QuerySet
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.models import User

Text = str | Promise
Glossary = Callable[[Collection[str]], Mapping[str, Text]]


def own_page(thing: Any) -> str:
    return thing.get_absolute_url() if hasattr(thing, "get_absolute_url") else ""


@dataclass(frozen=True)
class Kind:
    """Something that entries are about, or mention."""

    model: type[Model]
    name: Text
    """What one is called, with %(id)s or %(name)s."""
    nameless: Text
    """What is said of one that is gone, or that the reader may not see."""
    visible_to: Callable[[User], QuerySet[Any]] | None = None
    """Given for whatever belongs to a team."""
    url: Callable[[Any], str] = own_page
    label: Text = ""
    """Given if the log can be searched for one by its number."""

    def seen_by(self, actor: User) -> QuerySet[Any]:
        return self.visible_to(actor) if self.visible_to else self.model._default_manager.all()


def plain(value: Any) -> str:
    return str(value).replace("_", " ")


@dataclass(frozen=True)
class Fact:
    label: Text = ""
    """Given if it is worth showing where the sentence leaves it out."""
    refers_to: str = ""
    """The kind that its value is an id of."""
    word: Callable[[Any], Text] = plain
    words: Glossary | None = None
    """In place of `word`, where it takes a query: the words for all of a page's values at once."""


def labels_of(*choices: type[Choices]) -> Callable[[Any], Text]:
    labels = {member.value: member.label for each in choices for member in each}
    return lambda value: labels.get(value) or plain(value)


KINDS: dict[str, Kind] = {}
FACTS: dict[str, Fact] = {}
"""By name, or by "topic.name" where the meaning depends on the topic."""
TOPICS: dict[str, Text] = {}
SENTENCES: dict[str, Text] = {}
"""By event. "event:value" is for entries with a fact of that value, and "event+name" for those
that have that fact at all. Placeholders are `actor`, `subject` and the names of facts."""


def add_kinds(*kinds: Kind) -> None:
    KINDS.update({str(kind.model._meta.model_name): kind for kind in kinds})


def add_settings(*models: type[Model]) -> None:
    """Rows that belong to no team, and that their events' sentences do not name."""
    add_kinds(*(Kind(model, _("the settings"), _("the settings")) for model in models))
