from contextlib import nullcontext
from typing import Any

from celery import Celery, Task, signals
from django.conf import settings
from django.db import close_old_connections

from infrastructure import shutdown

# Each queue has its own threads, so that a click never waits behind a model or a mail server.
QUEUE_THREADS = {
    "runs": 256,
    "executions": 4,
    "outside": 64,
    "outbox": 3,
    "mailboxes": 50,
    "webhooks": 24,
    "background": 8,
    "evaluations": 1,
}
# These act on the world, so a process that is told to stop first lets their tasks finish.
FINISHED_FIRST = {"executions", "outside", "outbox", "webhooks"}
ROUTES = {
    "agent.tasks.work_on_run": "runs",
    "agent.tasks.check_reply": "runs",
    "agent.tasks.execute_proposal": "executions",
    "agent.tasks.consider_card": "executions",
    "agent.tasks.call_outside": "outside",
    "agent.tasks.check_mcp_server": "outside",
    "agent.tasks.run_evaluation": "evaluations",
    "agent.tasks.run_what_if": "evaluations",
    "agent.tasks.sweep": "executions",
    "agent.tasks.note_schedule": "executions",
    "agent.tasks.sweep_webhooks": "webhooks",
    "agent.tasks.deliver_webhooks": "webhooks",
    "tickets.tasks.fetch_mail": "mailboxes",
    "tickets.tasks.send_mail": "outbox",
    # Behind the mail, so that a backlog is not rung for again and again.
    "tickets.tasks.sweep_outbox": "outbox",
}
OTHERWISE = "background"
EVERY_SECONDS = {
    "agent.tasks.sweep": 1,
    "agent.tasks.note_schedule": 5,
    "agent.tasks.tidy_cards": 10,
    "agent.tasks.update_summaries": 10,
    "agent.tasks.review_autopilot": 10,
    "agent.tasks.train_router": 3,
    "agent.tasks.start_schedules": 10,
    "agent.tasks.remind_approvers": 5,
    "agent.tasks.sweep_webhooks": 2,
    "agent.tasks.forget_old_webhooks": 3600,
    "agent.tasks.sweep_mcp_servers": 10,
    "agent.tasks.sweep_evaluations": 5,
    "agent.tasks.expire_traces": 60,
    "agent.tasks.sweep_erasures": 60,
    "tickets.tasks.sweep_outbox": 2,
    "tickets.tasks.sweep_mailboxes": 2,
    "tickets.tasks.sweep_incoming_mail": 5,
    "tickets.tasks.send_announcements": 2,
    "tickets.tasks.sweep_imports": 2,
    "tickets.tasks.forget_old_imports": 3600,
    "tickets.tasks.wake_snoozed": 10,
    "tickets.tasks.warn_of_targets": 10,
    "accounts.tasks.seal_audit_log": 2,
    "accounts.tasks.clear_sessions": 3600,
    "accounts.tasks.forget_old_calls": 3600,
}
# Work is a row that the sweeper will find, so a lost message needs no second chance in Redis.
REDIS_OPTIONS = {
    "ack_emulation": False,
    "max_retries": 0,
    "socket_connect_timeout": 1,
    "socket_timeout": 2,  # Or a Redis that has frozen would hold every request that rings.
    # Desks that share a Redis must not answer each other's bells.
    "global_keyprefix": f"countersign:{settings.DATABASES['default']['NAME']}:",
}
MEMORY_OPTIONS = {"polling_interval": 0.01}


class Job(Task):  # type: ignore[type-arg]
    def __call__(self, *args: Any, **kwargs: Any) -> None:
        """One that is dropped here is still a row, for which the sweeper rings again."""
        with shutdown.waited_for() if ROUTES.get(self.name) in FINISHED_FIRST else nullcontext():
            if not shutdown.begun.is_set():
                self.run(*args, **kwargs)


def make_app() -> "Celery[Any]":
    # Celery's Django fixup is left out because it puts the current folder on the import path.
    app = Celery("countersign", fixups=[], task_cls=Job, set_as_current=False)
    app.conf.update(
        imports=["accounts.tasks", "tickets.tasks", "agent.tasks"],
        broker_url=settings.REDIS_URL or "memory://localhost",
        broker_transport_options=REDIS_OPTIONS if settings.REDIS_URL else MEMORY_OPTIONS,
        broker_connection_max_retries=None,
        task_publish_retry=False,
        task_ignore_result=True,
        task_default_queue=OTHERWISE,
        task_routes={task: {"queue": queue} for task, queue in ROUTES.items()},
        worker_prefetch_multiplier=0,
        worker_enable_remote_control=False,
        beat_schedule={
            task: {"task": task, "schedule": seconds, "options": {"expires": seconds * 5}}
            for task, seconds in EVERY_SECONDS.items()
        },
    )
    return app


def app_for(queue: str) -> "Celery[Any]":
    """A worker's own, since Celery keeps its queues there, and prepares each task that it finds."""
    own = make_app()
    for task in [task for task in own.tasks if ROUTES.get(task, OTHERWISE) != queue]:
        own.tasks.unregister(task)
    return own


app = make_app()
app.set_default()


@signals.task_postrun.connect
def release_connection(**kwargs: Any) -> None:
    close_old_connections()
