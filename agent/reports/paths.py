"""Workflow or loop? How each path does, and where the other would do better."""

from django.db.models import TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from agent.models import Intent, Run
from agent.reports import tallies, units
from agent.reports.report import Column, Figure, Report
from agent.reports.selection import Selection
from agent.reports.tallies import Tally, Total, totals
from agent.tools import TOOLS
from infrastructure.languages import retold

FEWEST_RUNS, LEAST_SHARE, MOST_ROWS = 5, 20, 25


class Way(TextChoices):
    WORKFLOW = "workflow", gettext_lazy("Workflow")
    LOOP = "loop", gettext_lazy("Model loop")
    THEN_LOOP = "then_loop", gettext_lazy("Declined, then the loop")
    THEN_PERSON = "then_person", gettext_lazy("Declined, then a person")


def by_intent(selection: Selection) -> Report:
    names, found = _Names(), totals(tallies.of(selection), lambda t: (t.intent, _way(t)))
    busy = totals(tallies.of(selection), lambda tally: tally.intent)
    order = sorted(found, key=lambda key: (-busy[key[0]].runs, key[0], list(Way).index(key[1])))
    return Report(
        _("Each path, by intent"),
        _(
            "Runs on inquiries, begun in the period and finished, without those that a newer run "
            "replaced or that went straight to a person. A run succeeded if a person approved its "
            "card unchanged, the card was carried out, and it was not reopened: in the next seven "
            "days staff did not reopen it, and the customer gave no rating under 4 and wrote "
            "nothing but thanks or the answer to a workflow's question. "
            "Silence alone is not success: a card that no person approved counts only if the "
            "customer said thanks or rated it 4 or 5. Cost and time are means. Time is the "
            "assistant's own work, without waiting for approval."
        ),
        [
            *(Column(label, units.TEXT) for label in (_("Intent"), _("Path"))),
            *map(Column, (_("Runs"), _("Succeeded"))),
            Column(_("Success"), units.PERCENT),
            Column(_("Cost a run"), units.DOLLARS),
            Column(_("Time a run"), units.MILLISECONDS),
        ],
        [(names[intent], way.label, *_measures(found[intent, way])) for intent, way in order],
        _figures(tallies.of(selection)),
    )


def habits(selection: Selection) -> Report:
    names, loops = _Names(), [t for t in tallies.of(selection) if t.path == Run.Path.AGENT]
    of_intent = totals(loops, lambda tally: tally.intent)
    found = [
        (intent, called.split(), total)
        for (intent, called), total in totals(loops, lambda t: (t.intent, t.tools_called)).items()
        if total.runs >= FEWEST_RUNS
        and total.successes
        and 100 * total.runs >= LEAST_SHARE * of_intent[intent].runs
    ]
    found.sort(key=lambda row: (-row[2].runs, *row[:2]))
    labels = TOOLS.labels({name for _intent, called, _total in found for name in called})
    a_workflow = Total([t for t in tallies.of(selection) if t.path == Run.Path.WORKFLOW]).ms_each
    return Report(
        _("Where a workflow would do"),
        _(
            "Sequences of tools that the loop took at least five times, in at least a fifth of its "
            "runs for an intent, and at least once with success. A workflow would save up to their "
            "model cost, and their time beyond what the period's workflows took."
        ),
        [
            *(Column(label, units.TEXT) for label in (_("Intent"), _("The loop's steps"))),
            Column(_("Runs")),
            *(Column(label, units.PERCENT) for label in (_("Share"), _("Success"))),
            Column(_("Cost to save"), units.DOLLARS),
            Column(_("Time to save"), units.MILLISECONDS),
            Column(_("Example runs"), units.RUNS),
        ],
        [
            (
                names[intent],
                " → ".join(str(labels[name]) for name in called) or _("A reply, with no tool"),
                total.runs,
                units.percent(total.runs, of_intent[intent].runs),
                units.percent(total.successes, total.runs),
                total.cost,
                max(0, total.ms - total.runs * a_workflow),
                total.examples,
            )
            for intent, called, total in found
        ],
        if_empty=_("The loop has not kept to one sequence of tools in this period."),
    )


def declines(selection: Selection) -> Report:
    names, tried = _Names(), [tally for tally in tallies.of(selection) if _way(tally) != Way.LOOP]
    of_intent = totals(tried, lambda tally: tally.intent)
    found = totals((t for t in tried if t.declined), lambda t: (t.intent, t.declined))
    commonest = sorted(found.items(), key=lambda pair: (-pair[1].runs, pair[0]))[:MOST_ROWS]
    return Report(
        _("Where workflows decline"),
        _(
            "The 25 commonest reasons, each with its share of the runs that were sent to that "
            "intent's workflow, and what the model cost in those runs."
        ),
        [
            *(Column(label, units.TEXT) for label in (_("Intent"), _("Why"))),
            Column(_("Runs")),
            Column(_("Share"), units.PERCENT),
            Column(_("Cost"), units.DOLLARS),
            Column(_("Example runs"), units.RUNS),
        ],
        [
            (
                names[intent],
                retold(why),
                total.runs,
                units.percent(total.runs, of_intent[intent].runs),
                total.cost,
                total.examples,
            )
            for (intent, why), total in commonest
        ],
        if_empty=_("No workflow declined in this period."),
    )


class _Names(dict[str, str]):
    """Of intents. One that has been deleted goes by its key."""

    def __init__(self) -> None:
        super().__init__((intent.key, str(intent)) for intent in Intent.objects.all())

    def __missing__(self, key: str) -> str:
        return key


def _way(tally: Tally) -> Way:
    if tally.path == Run.Path.AGENT:
        return Way.THEN_LOOP if tally.declined else Way.LOOP
    return Way.THEN_PERSON if tally.declined else Way.WORKFLOW


def _measures(total: Total) -> tuple[object, ...]:
    share = units.percent(total.successes, total.runs)
    return total.runs, total.successes, share, total.cost_each, total.ms_each


def _figures(found: list[Tally]) -> list[Figure]:
    workflows = Total([tally for tally in found if tally.path == Run.Path.WORKFLOW])
    loops = Total([tally for tally in found if tally.path == Run.Path.AGENT])
    declined = Total([tally for tally in found if tally.declined]).runs
    in_short = _("Approved unchanged, and not reopened.")
    return [
        Figure(label, units.PERCENT(units.percent(part, whole)), definition)
        for label, part, whole, definition in (
            (_("Workflows' success"), workflows.successes, workflows.runs, in_short),
            (_("The loop's success"), loops.successes, loops.runs, in_short),
            (_("Declined"), declined, declined + workflows.runs, _("Of runs sent to a workflow.")),
        )
    ]
