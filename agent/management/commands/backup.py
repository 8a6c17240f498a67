from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from agent.backups import making
from infrastructure.commands import DeskCommand


class Command(DeskCommand):
    help = "Write one dated archive of the whole desk, with its secret key, while it runs."
    migrates = False  # So that it can keep a desk as it was before an upgrade.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument(
            "--keep", type=int, metavar="N", help="Then remove all but this desk's newest N."
        )

    def handle(self, *, folder: Path, keep: int | None, **options: Any) -> None:
        if keep is not None and keep < 1:
            raise CommandError("--keep must be 1 or more.")
        try:
            self.say(str(making.back_up(folder.absolute(), keep)))
        except OSError as error:
            raise CommandError(f"The backup to {folder} failed: {error}") from error
