"""One exchange with the Admin GraphQL API, and what each way of failing says about a write."""

from datetime import datetime
from functools import reduce
from http import HTTPStatus
from operator import getitem
from time import monotonic, sleep
from typing import Any, TypeVar

from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import AliasPath, Field, ValidationError

from infrastructure import outbound
from infrastructure.refusals import Refusal
from infrastructure.turns import network_call
from tickets.changes import NotDone, Unknown
from tickets.connections.shopify import answers, documents, tokens
from tickets.models import Connection

Shape = TypeVar("Shape", bound=answers.Answer)

TRIES, LONGEST_WAIT, SECONDS = 4, 10, 20


class Error(answers.Problem):
    code: str = Field("", validation_alias=AliasPath("extensions", "code"))
    path: list[str | int] = []

    @property
    def came_first(self) -> bool:
        """Whether it stopped the operation from starting, and not a part of its answer."""
        return self.code in ("ACCESS_DENIED", "MAX_COST_EXCEEDED") and len(self.path) <= 1


class Cost(answers.Answer):
    requested_query_cost: float
    available: float = Field(validation_alias=AliasPath("throttleStatus", "currentlyAvailable"))
    rate: float = Field(gt=0, validation_alias=AliasPath("throttleStatus", "restoreRate"))


class Envelope(answers.Answer):
    data: dict[str, Any] | None = None
    errors: list[Error] = []
    cost: Cost | None = Field(None, validation_alias=AliasPath("extensions", "cost"))

    @property
    def is_throttled(self) -> bool:
        return not self.data and any(error.code == "THROTTLED" for error in self.errors)

    @property
    def wait(self) -> float:
        cost = self.cost
        return max(0, cost.requested_query_cost - cost.available) / cost.rate if cost else 1


class Client:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def read(self, document: str, shape: type[Shape], path: str, **variables: Any) -> Shape:
        """What the answer holds at the dotted `path`. A read leaves nothing in doubt."""
        try:
            return _shaped(self._ask(document, variables), shape, path)
        except (Unknown, outbound.NoAnswer) as fault:
            raise Refusal("no_answer", fault.cause) from None

    def write(
        self, document: str, path: str, before: datetime | None, **variables: Any
    ) -> answers.Outcome:
        outcome = _shaped(self._ask(document, variables, before), answers.Outcome, path)
        if outcome.user_errors and not (outcome.refund or outcome.job):
            raise NotDone(answers.in_words(outcome.user_errors))
        return outcome

    def _ask(self, document: str, variables: dict[str, Any], before: datetime | None = None) -> Any:
        """Only what Shopify turned away unread is sent again."""
        may_renew = tokens.can_renew(self.connection)
        deadline = monotonic() + LONGEST_WAIT
        for _try in range(TRIES):
            status, body = self._post(document, variables, before)
            if status == HTTPStatus.UNAUTHORIZED and may_renew:
                tokens.renew(self.connection)
                may_renew = False
                continue
            envelope = _opened(status, body)
            if not envelope.is_throttled:
                return _data(envelope)
            if monotonic() + envelope.wait > deadline:
                break
            with network_call():
                sleep(envelope.wait)
        raise Refusal("throttled", _("Shopify is limiting our requests. Try again in a minute."))

    def _post(
        self, document: str, variables: dict[str, Any], before: datetime | None
    ) -> tuple[int, bytes]:
        token = tokens.current(self.connection)
        if before and timezone.now() > before:
            raise Refusal("too_late", _("Shopify was too slow to answer, so nothing was sent."))
        answer = outbound.request(
            "POST",
            f"{self.connection.url}/admin/api/{documents.VERSION}/graphql.json",
            headers={"x-shopify-access-token": token, "accept": "application/json"},
            json={"query": document, "variables": variables},
            seconds=SECONDS,
        )
        return answer.status_code, answer.content


def _opened(status: int, body: bytes) -> Envelope:
    turned_away = {
        401: _("Shopify does not accept the token. Enter the app's credentials again."),
        402: _("The Shopify store is frozen until its bill is paid."),
        403: _("Shopify does not let this app into the store."),
        404: _("Shopify has no store at this address."),
        423: _("The Shopify store is locked."),
        429: _("Shopify is limiting our requests. Try again in a minute."),
    }
    if status in turned_away:
        raise Refusal("turned_away", turned_away[status])
    if status != HTTPStatus.OK:
        raise Unknown(_("Shopify answered with HTTP %s.") % status)
    try:
        return Envelope.model_validate_json(body)
    except ValidationError:
        raise _unreadable() from None


def _data(envelope: Envelope) -> Any:
    """An answer with errors has holes in it, which would read as facts."""
    if not envelope.errors:
        return envelope.data
    cause = answers.in_words(envelope.errors[:1])
    if all(error.came_first for error in envelope.errors):
        raise Refusal("turned_away", cause)
    raise Unknown(cause)


def _shaped(data: Any, shape: type[Shape], path: str) -> Shape:
    try:
        return shape.model_validate(reduce(getitem, path.split("."), data))
    except (KeyError, TypeError, ValidationError):
        raise _unreadable() from None


def _unreadable() -> Unknown:
    return Unknown(_("Shopify's answer could not be read."))
