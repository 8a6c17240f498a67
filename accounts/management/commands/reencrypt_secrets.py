import sys
from typing import Any

from accounts import rekeying
from infrastructure.commands import DeskCommand


class Command(DeskCommand):
    help = "Encrypt stored secrets with the present secret key. Give the old key on standard input."

    def handle(self, **options: Any) -> None:
        opened, lost = rekeying.reencrypt(sys.stdin.read().strip())
        self.say(f"Secrets that are now encrypted with the present key: {opened}.")
        if lost:
            self.say(f"Secrets that neither key opens, which were left as they were: {lost}.")
