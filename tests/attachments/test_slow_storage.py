from contextlib import closing
from threading import Event, Semaphore, Thread

from django.db import connection

from agent.tasks import work_on_run
from infrastructure import files, turns
from tests.attachments.samples import PHOTO
from tests.support.model import say
from tests.support.providers import configure
from tests.support.waiting import PATIENCE


def working_on(chat):
    def work(run_id):
        with closing(connection):
            work_on_run.run(run_id)

    thread = Thread(target=work, args=[chat.run.pk])
    thread.start()
    return thread


def test_a_run_that_waits_for_a_file_holds_up_no_other(desk, model, monkeypatch):
    configure(sees_images=True)
    model.will(say("Which order is it?"))
    read, is_waiting, may_go_on = files.read, Event(), Event()

    def slowly(name):
        is_waiting.set()
        may_go_on.wait()
        return read(name)

    with desk.paused():
        with_photo = desk.receive("", attachments=[PHOTO], sender="ada@example.org")
        plain = desk.asks_for_refund(desk.order())
        monkeypatch.setattr(files, "read", slowly)
        monkeypatch.setattr(turns, "_turns", Semaphore(1))
        first = working_on(with_photo)
        try:
            assert is_waiting.wait(PATIENCE)
            working_on(plain).join(PATIENCE)
            assert (with_photo.run.status, plain.run.status) == ("running", "waiting")
        finally:
            may_go_on.set()
            first.join()

    assert with_photo.run.status == "waiting"
