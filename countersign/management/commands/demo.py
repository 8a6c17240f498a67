import shlex
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from accounts import sealing
from agent.demo import shop
from countersign import processes
from infrastructure.commands import DeskCommand


class Command(DeskCommand):
    help = "Run a sample shop, in its own data folder, on loopback only."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--reset", action="store_true", help="Start again from the sample.")

    def handle(self, *, port: int, reset: bool, **options: Any) -> None:
        if not settings.DEMO:
            raise CommandError("Run the demo as `countersign demo`, which gives it its own folder.")
        web = processes.listen("127.0.0.1", port)
        if reset:
            call_command("flush", interactive=False)
            default_storage.delete(sealing.HEAD)
        processes.start_workers()
        shop.open_once()
        self.say(f"The demo is at {processes.start_web(web, port)}/demo/")
        self.say("To use other commands on its data:")
        folder = shlex.quote(str(settings.DATA_DIR))
        self.say(f"    COUNTERSIGN_DATA_DIR={folder} countersign trace 1")
        processes.run_until_stopped()
