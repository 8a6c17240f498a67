"""Articles from a file, known by title and language. An edit that was made here is not undone."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

from django.utils.translation import gettext as _

from accounts.models import User
from infrastructure.refusals import Conflict, Refusal
from tickets.imports.sheets.layouts import Facts
from tickets.knowledge import editing
from tickets.models import Article
from tickets.outcomes import Outcome

FIELDS = ("body", "is_public")


def foresee(batch: Sequence[Facts]) -> list[Outcome | Refusal]:
    return [_outcome(article, facts) for article, facts in _paired(batch)]


def apply(
    actor: User | None, batch: Sequence[Facts], imported_at: datetime
) -> list[Outcome | Refusal]:
    outcomes = []
    for article, facts in _paired(batch):
        outcome = _outcome(article, facts)
        said = {name: _digest(facts[name]) for name in FIELDS if name in facts}
        if article is None:
            editing.create(actor, **facts, as_imported=said)
        elif isinstance(outcome, Outcome):
            if news := _news(article, facts):
                editing.edit(actor, article, article.version, **news)
            Article.objects.filter(pk=article.pk).update(as_imported=article.as_imported | said)
        outcomes.append(outcome)
    return outcomes


def _paired(batch: Sequence[Facts]) -> list[tuple[Article | None, Facts]]:
    rows = Article.objects.filter(title__in=[facts["title"] for facts in batch]).order_by("-pk")
    known = {(article.title, article.language): article for article in rows}
    return [(known.get((facts["title"], facts["language"])), facts) for facts in batch]


def _outcome(article: Article | None, facts: Facts) -> Outcome | Refusal:
    if article is None:
        return Outcome.NEW
    news, last = _news(article, facts), article.as_imported
    if any(last[name] != _digest(getattr(article, name)) for name in news if name in last):
        cause = _(
            "“%(title)s” has changed both here and in the file. "
            "Edit it here, or delete it here to take the file's."
        )
        return Conflict("article_changed", cause % {"title": article.title})
    return Outcome.CHANGED if news else Outcome.SAME


def _news(article: Article, facts: Facts) -> Facts:
    """What differs from the article, and from what a file last said of it."""
    return {
        name: facts[name]
        for name in FIELDS
        if name in facts
        and _digest(facts[name])
        not in (_digest(getattr(article, name)), article.as_imported.get(name))
    }


def _digest(value: object) -> str:
    """Browsers and files end lines differently."""
    return hashlib.sha256("\n".join(str(value).strip().splitlines()).encode()).hexdigest()
