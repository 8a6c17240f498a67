from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from agent.backups import restoring
from infrastructure.commands import DeskCommand

REPORT = """\
The desk is as it was at {made_at:%Y-%m-%d %H:%M:%S} UTC. What may have happened since is held:
    approved cards stopped: {held.cards}
    queued mails held: {held.mails}
    autopilot rules suspended: {held.rules}
    grants revoked: {held.grants}
Do again whatever was done since then to take something away: erasing a customer,
deactivating a person, revoking an API key, changing a password."""


class Command(DeskCommand):
    help = "Fill an empty, stopped desk from an archive that `backup` wrote."
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("archive", type=Path)

    def handle(self, *, archive: Path, **options: Any) -> None:
        try:
            manifest, held = restoring.restore(archive)
        except OSError as error:
            raise CommandError(f"The restore failed: {error}") from error
        self.say(REPORT.format(made_at=manifest.made_at, held=held))
