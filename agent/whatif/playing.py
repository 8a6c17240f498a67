"""Inside the sandbox: sets a scene, turns the clock back, and lets the ordinary runner work."""

from base64 import b64decode
from contextlib import suppress
from typing import Any

from django.apps import apps
from django.db import transaction

from accounts.models import Team, User
from agent import gateway
from agent.custom import running
from agent.models import Action, CustomTool, Run
from agent.runs import runner
from agent.whatif import answers, comparing
from agent.whatif.changes import Changes
from infrastructure import files
from infrastructure.leases import Lease
from tickets.models import Attachment, Ticket


def play(given: dict[str, Any]) -> dict[str, Any]:
    import time_machine  # Never in the desk's own process.

    scene, works = given["scene"], []

    def take_up(run: Run, lease: Lease) -> answers.FromRecord:
        works.append(work := answers.FromRecord(run, lease, scene["answers"]))
        work.scope.blind = scene["blind"]
        _preview_afresh(work)
        return work

    running.RUNNERS[answers.TOOL_KIND] = "agent.whatif.answers.leave_to_the_record"
    Changes.model_validate(given["changes"]).apply()
    with time_machine.travel(scene["at"]):
        run = _set(scene)
        runner.work_on(run.pk, take_up)
    run = Run.objects.get(pk=run.pk)
    if run.stop_reason == Run.Stop.CRASHED:
        raise RuntimeError(run.stop_detail)
    return {"now": comparing.proposed(run).model_dump(), "unanswered": works[0].unanswered}


@transaction.atomic  # Rows may point to others that come later.
def _set(scene: dict[str, Any]) -> Run:
    assistant, team = User.objects.assistant(), Team.objects.get(is_default=True)
    ours = {"actor_id": assistant.pk, "requester_id": assistant.pk, "team_id": team.pk}
    for label, rows in scene["tables"]:
        model = apps.get_model(label)
        fields = {field.attname: field for field in model._meta.concrete_fields}
        filled = {name: pk for name, pk in ours.items() if name in fields}
        # In bulk, so that no receiver takes them for news. Built-in sources are there already.
        model._base_manager.bulk_create(
            (model(**filled, **{n: fields[n].to_python(v) for n, v in r.items()}) for r in rows),
            ignore_conflicts=label == "tickets.OrderSource",
        )
        if model is Ticket:  # Searches go by this, and saving has just reset it.
            for row in rows:
                Ticket.objects.filter(pk=row["id"]).update(updated_at=row["updated_at"])
    for pk, content in scene["files"].items():
        files.write(Attachment.objects.get(pk=pk).stored_name, b64decode(content))
    for tool in CustomTool.objects.all():  # Its version covers its address, which was left out.
        for action in Action.objects.filter(tool=tool.name):
            action.preview["version"] = tool.version
            action.save()
    role = scene["asker_role"]
    actor = User.objects.create(email="asker@sandbox.invalid", role_id=role) if role else assistant
    run: Run = Run.objects.create(actor=actor, **scene["run"])
    return run


def _preview_afresh(work: answers.FromRecord) -> None:
    """A waiting card's previews may have followed its orders since."""
    carried = work.draft.carried
    with suppress(gateway.Outdated):  # The run finds that out for itself.
        for action, change in zip(carried, gateway.recompute(work.scope, carried), strict=True):
            action.show(change)
    work.scope.start_from([])
