from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from infrastructure.commands import DeskCommand
from tickets.exporting import archive, zipping


class Command(DeskCommand):
    help = "Write all of the desk's data, without its secrets, to one zip file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="Default: countersign-DATE.zip")

    def handle(self, *, file: Path | None, **options: Any) -> None:
        file = file or Path(archive.file_name())
        zipping.save(partial(archive.export, None), file)
        self.say(str(file))
