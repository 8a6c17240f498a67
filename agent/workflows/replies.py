"""A workflow's reply: sentences that admins can reword, in the customer's language."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Ability, Desk, User
from agent.custom.changes import CustomCall
from agent.models import Action, ReplyTemplate
from infrastructure.refusals import Refusal
from tickets.models import Inquiry, Ticket
from tickets.orders import changes
from tickets.ticketing.changes import NewTicket

LANGUAGES = {"en": "English", "zh": "中文"}
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


class Part(NamedTuple):
    key: str
    values: tuple[tuple[str, str], ...] = ()


def compose(
    inquiry: Inquiry,
    actions: Sequence[Action],
    before: Sequence[Part] = (),
    after: Sequence[Part] = (),
) -> str:
    texts = {key: each[inquiry.language] for key, each in current().items()}
    parts = [*before, *(part for a in actions for part in _parts(a, inquiry.language)), *after]
    body = "\n\n".join(_filled(texts[part.key], dict(part.values)) for part in parts)
    return _filled(texts["letter"], {"body": body, "desk": Desk.objects.get().name})


def current() -> dict[str, dict[str, str]]:
    """Each sentence's text in each language."""
    wordings = {key: dict(each) for key, each in built_in().items()}
    for own in ReplyTemplate.objects.filter(key__in=wordings):
        wordings[own.key][own.language] = own.text
    return wordings


def placeholders(key: str) -> list[str]:
    return list(dict.fromkeys(_PLACEHOLDER.findall(built_in()[key]["en"])))


def reword(actor: User, key: str, texts: dict[str, str]) -> None:
    """An empty text brings back the built-in one."""
    audit.require(actor, Ability.ADMINISTER)
    for text in filter(None, texts.values()):
        if unknown := set(_PLACEHOLDER.findall(text)) - set(placeholders(key)):
            raise Refusal(
                "invalid", _("{%s} is not a placeholder of this sentence.") % min(unknown)
            )
        if key == "letter" and "{body}" not in text:
            raise Refusal("invalid", _("Without {body}, every reply would say nothing."))
    with transaction.atomic():
        ReplyTemplate.objects.filter(key=key).delete()
        for language, text in texts.items():
            if text and text != built_in()[key][language]:
                ReplyTemplate.objects.create(key=key, language=language, text=text)
        audit.record(actor, "reply_template.changed", key=key)


@cache
def built_in() -> dict[str, dict[str, str]]:
    return tomllib.loads((resources.files(__package__) / "replies.toml").read_text("utf-8"))


def _parts(action: Action, language: str) -> list[Part]:
    change = action.change
    if isinstance(change, NewTicket) and change.kind == Ticket.Kind.COMPLAINT:
        return [Part("complaint")]
    if isinstance(change, CustomCall):
        return []  # Carried over from an earlier run. Its sentence was written for staff.
    if not isinstance(change, changes.OrderChange):
        return [Part(action.tool)]
    keys, amount = [action.tool], change.refund
    if isinstance(change, changes.ReturnRequest):
        amount = abs(change.due_back)
        if change.is_exchange:
            settling = "exchange_will_refund" if change.due_back > 0 else "exchange_will_cost"
            keys = ["exchange_after_return", *([settling] if amount else [])]
    elif isinstance(change, changes.Exchange) and change.owed:
        keys, amount = [*keys, "difference_paid"], change.owed
    elif amount and not isinstance(change, changes.Refund):
        keys.append("money_back")
    values = {
        "order": change.before.number,
        "items": change.item_list,
        "address": change.after.address,
        "amount": change.before.money(amount).written_in(language),
    }
    return [Part(key, tuple(values.items())) for key in keys]


def _filled(text: str, values: dict[str, str]) -> str:
    """One pass, so that braces in a product's name stay as they are."""
    return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)
