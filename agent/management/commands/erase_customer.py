from argparse import ArgumentParser
from typing import Any

from agent.models import Cleanup
from agent.privacy import cleanup, erasure
from agent.privacy.command import CustomerCommand
from agent.privacy.wording import COUNTED, LISTED
from tickets.models import Customer


class Command(CustomerCommand):
    help = "Show what erasing a customer would remove. With --confirm, erase them for good."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--confirm", metavar="TEXT", help="What the preview asks for.")

    def handle(self, *, who: str, confirm: str | None, **options: Any) -> None:
        customer = self.find(who)
        if confirm is None:
            self._preview(customer)
            return
        self._list(erasure.erase(None, customer, confirm))
        self.say(f"Customer {customer.pk} has been erased.")
        for pk in Cleanup.objects.values_list("pk", flat=True):
            cleanup.work_on(pk)
        if Cleanup.objects.exists():
            self.say("Some files are in use. The desk's worker will finish clearing them.")

    def _preview(self, customer: Customer) -> None:
        preview = erasure.Erasure(customer)
        self._list(preview.counts())
        for excerpt in preview.excerpts(LISTED):
            self.say(f"Names them, and would be changed: {excerpt!r}")
        for thing in preview.left():
            self.say(f"May name them, and stays: {thing.get_absolute_url()}")
        preview.require_possible()
        word = erasure.word_for(customer)
        self.say(f"Nothing was changed. To erase customer {customer.pk}, add --confirm {word!r}")

    def _list(self, counts: dict[str, int]) -> None:
        for name, label in COUNTED.items():
            self.say(f"{counts[name]:>7}  {label}")
