from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from countersign import processes
from infrastructure.commands import DeskCommand


class Command(DeskCommand):
    help = "Run the worker and the scheduler alone, beside `serve --web-only`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        about = "Touch this file every 5 seconds, while the database and the broker answer."
        parser.add_argument("--heartbeat-file", type=Path, metavar="FILE", help=about)

    def handle(self, *, heartbeat_file: Path | None, **options: Any) -> None:
        if heartbeat_file and not heartbeat_file.parent.is_dir():
            raise CommandError(f"There is no folder {heartbeat_file.parent} for the heartbeat.")
        processes.start_workers(heartbeat_file)
        self.say("The worker is running.")
        processes.run_until_stopped()
