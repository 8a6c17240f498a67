import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.serializers.json import DjangoJSONEncoder

from agent.models import Run
from agent.providers import client
from agent.replay import listing
from agent.runs import trace
from agent.runs.api import RunSerializer
from infrastructure.commands import DeskCommand


class Command(DeskCommand):
    help = "Print every step, permission check and decision of a run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run_id", type=int)
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *, run_id: int, as_json: bool, **options: Any) -> None:
        run = Run.objects.filter(pk=run_id).first()
        if run is None:
            raise CommandError(_not_found(run_id))
        events = trace.events(run)
        if as_json:
            whole = {**RunSerializer(run).data, "events": [asdict(event) for event in events]}
            whole["model_calls"] = listing.model_calls(run)
            self.say(json.dumps(whole, cls=DjangoJSONEncoder))
            return
        self.say(f"Run {run.pk}, inquiry {run.inquiry_id}: {run.status}, path {run.path or '-'}")
        if run.trace_gone:
            self.say(run.get_trace_gone_display())
        for event in events:
            self.say(_printable(_line(event)))
        if run.stop_reason:
            self.say(_printable(f"Stopped: {run.get_stop_reason_display()} {run.stop_detail}"))
        self.say(f"Tokens: {run.prompt_tokens} prompt, {run.completion_tokens} completion")
        self.say(f"Cost: {client.format_cost(run.cost)}")


def _line(event: trace.Event) -> str:
    parts = [
        event.name,
        event.actor and f"by {event.actor}",
        event.text,
        event.remarks and f"({'; '.join(event.remarks)})",
        event.duration_ms is not None and f"[{event.duration_ms} ms]",
        event.prompt_tokens and f"[{event.prompt_tokens} + {event.completion_tokens} tokens]",
    ]
    time = event.at.strftime("%H:%M:%S.%f")[:-3]
    return f"{time}  {event.kind:<10}  {'  '.join(str(part) for part in parts if part)}"


def _printable(line: str) -> str:
    """Customers' and models' text must not reach the terminal as escape sequences."""
    return "".join(character if character.isprintable() else " " for character in line)


def _not_found(run_id: int) -> str:
    message, demo = f"There is no run {run_id} in {settings.DATA_DIR}.", settings.DATA_DIR / "demo"
    return (
        f"{message} For the demo's, set COUNTERSIGN_DATA_DIR={demo}" if demo.is_dir() else message
    )
