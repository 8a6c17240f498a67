from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from agent.privacy import export
from agent.privacy.command import CustomerCommand
from tickets.exporting import zipping


class Command(CustomerCommand):
    help = "Write one customer's data, with attachments and original mail, to a zip file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", nargs="?", type=Path, help="Default: customer-ID-DATE.zip")
        parser.add_argument("--notes", action="store_true", help="Include internal notes.")

    def handle(self, *, who: str, file: Path | None, notes: bool, **options: Any) -> None:
        customer = self.find(who)
        file = file or Path(export.file_name(customer))
        zipping.save(partial(export.export, None, customer, notes=notes), file)
        self.say(str(file))
