"""Makes a POST safe to repeat. Only a success is kept, so a refused call can be put right."""

import hashlib
import json
from collections.abc import Callable
from contextlib import nullcontext
from datetime import timedelta
from time import sleep
from typing import Any

from django.db import IntegrityError, transaction
from django.http import Http404
from django.utils import timezone
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from accounts.models import ApiKey, KeptCall
from infrastructure.refusals import Conflict, Refusal
from infrastructure.turns import network_call
from infrastructure.writes import update_if

KEPT_FOR = timedelta(days=30)
LONGEST_CALL = timedelta(minutes=5)
WAITS = (0.05, 0.1, 0.25, 0.6, 1, 1, 2)


def once(
    request: Request, api_key: ApiKey, work: Callable[[], Response], *, calls_out: bool
) -> Response:
    """The key commits with the work, and a simultaneous repeat queues on its unique index.

    No transaction may span work that `calls_out`, so there the key commits first.
    """
    key = _digest([api_key.user_id, request.headers["Idempotency-Key"]])
    # A replay passes none of the work's own checks, so it is only for a key with the same rights.
    rights = [sorted(api_key.scopes), api_key.can_approve, api_key.is_delegated]
    digest = _digest([request.path, request.data, rights])
    for wait in WAITS:
        with nullcontext() if calls_out else transaction.atomic():
            call = _claimed(key, digest)
            outcome = _answered(call, work) if call else _as_before(key, digest)
        # Raised out here, so that a refusal's audit entry commits.
        if isinstance(outcome, Exception):
            raise outcome
        if outcome:
            return outcome
        with network_call():
            sleep(wait)
    raise Conflict("in_progress", "The first call with this Idempotency-Key is still under way.")


def forget_old() -> None:
    KeptCall.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _claimed(key: str, digest: str) -> KeptCall | None:
    try:
        with transaction.atomic():
            return KeptCall.objects.create(key=key, digest=digest)
    except IntegrityError:
        return None


def _answered(call: KeptCall, work: Callable[[], Response]) -> Response | Exception:
    try:
        response = work()
    except (Refusal, APIException, Http404) as refusal:
        call.delete()
        return refusal
    answer = json.dumps(response.data, cls=JSONEncoder)
    update_if(call, {}, {"status": response.status_code, "answer": answer})
    return response


def _as_before(key: str, digest: str) -> Response | None:
    """None while there is no answer yet."""
    call = KeptCall.objects.filter(key=key).first()
    if call is None:
        return None
    if call.digest != digest:
        cause = "This Idempotency-Key was used for another body or call, or with other rights."
        raise Conflict("idempotency_key_reused", cause)
    if call.status:
        headers = {"Idempotent-Replayed": "true"}
        return Response(json.loads(call.answer), status=call.status, headers=headers)
    if timezone.now() - call.created_at > LONGEST_CALL:
        cause = "The first call with this Idempotency-Key broke off. Look up what it did."
        raise Conflict("outcome_unknown", cause)
    return None


def _digest(value: Any) -> str:
    try:
        text = json.dumps(value, sort_keys=True, default=str)
    except RecursionError:
        raise Refusal("parse_error", "The body is nested too deeply.") from None
    return hashlib.sha256(text.encode()).hexdigest()
