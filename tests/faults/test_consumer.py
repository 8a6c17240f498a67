from unittest.mock import Mock

from celery.worker import state

from countersign.celery import app_for
from countersign.processes import Consumer


def test_a_worker_that_loses_the_broker_leaves_the_shared_requests_alone():
    theirs = Mock(id="of another queue")
    state.task_reserved(theirs)
    try:
        Consumer(Mock(), app=app_for("webhooks"), timer=Mock(), controller=Mock()).on_close()

        assert state.requests[theirs.id] is theirs
        assert theirs in state.reserved_requests
    finally:
        state.task_ready(theirs)
