from celery import shared_task

from accounts import idempotency, sealing
from accounts.signin.sessions import SessionStore


@shared_task
def seal_audit_log() -> None:
    sealing.seal()


@shared_task
def clear_sessions() -> None:
    SessionStore.clear_expired()


@shared_task
def forget_old_calls() -> None:
    idempotency.forget_old()
