"""Removes what an erasure leaves outside its transaction. It is tried until it has all gone."""

from django.core.files.storage import default_storage
from django.db import connection

from agent.models import Cleanup
from agent.privacy import remnants
from agent.router import learning
from infrastructure import doorbell, files, leases
from tickets.attachments import leftovers


def queue(names: list[str]) -> None:
    """Of stored files, or of folders, which end with a slash."""
    _ring(Cleanup.objects.create(files=names).pk)


def work_on(pk: int) -> None:
    with leases.claim(Cleanup.objects.filter(pk=pk)) as lease:
        if lease is None:
            return
        if names := Cleanup.objects.get(pk=pk).files:
            for name in names:
                remove = files.remove_folder if name.endswith("/") else default_storage.delete
                remove(name.removesuffix("/"))
            lease.save(files=[])
        if learning.forget_outdated() and (connection.vendor != "sqlite" or remnants.remove()):
            Cleanup.objects.filter(pk=pk).delete()
        else:
            lease.release()


def sweep() -> None:
    for pk in Cleanup.objects.unheld().take_due():
        _ring(pk)
    leftovers.sweep()  # No row says whose they are, so no erasure could find them.


def _ring(pk: int) -> None:
    doorbell.ring("agent.tasks.clean_up_erasure", pk)
