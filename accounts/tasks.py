from celery import shared_task
from django.core.management import call_command

from accounts import idempotency, sealing


@shared_task
def seal_audit_log() -> None:
    sealing.seal()


@shared_task
def clear_sessions() -> None:
    call_command("clearsessions")


@shared_task
def forget_old_calls() -> None:
    idempotency.forget_old()
