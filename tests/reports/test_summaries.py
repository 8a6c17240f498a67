"""Summaries give what counting afresh gives, whatever changes and whenever they catch up."""

import random
import uuid
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.models import F
from django.db.models.expressions import Col

from accounts.models import AuditEntry, Team, User
from agent.models import Action, Contribution, Proposal, Recount, Run, Summary
from agent.reports import counting, measures
from agent.reports.periods import Period
from agent.reports.selection import Selection
from agent.reports.summaries import facts, keeping, reading, triggers
from agent.tasks import update_summaries
from tests.reports.reading import figures, team_lead
from tickets.inquiries import merging
from tickets.models import Inquiry, Message, Order, Payment, Rating
from tickets.models.targets import Clock, Targets

START = datetime(2026, 3, 26, tzinfo=UTC)  # Berlin's clocks change on the 29th.
ZONES = ("UTC", "Europe/Berlin", "Asia/Kathmandu")


class History:
    """Writes as imports and erasure do, in bulk and past every signal."""

    def __init__(self, desk, seed):
        self.rng, self.desk, (lead, _wholesale) = random.Random(seed), desk, team_lead(desk)
        self.readers = [lead.user, desk.supervisor.user]
        self.teams, self.order = list(Team.objects.all()), desk.order()
        pick, moment = self.rng.choice, self.moment
        people = [*self.readers, User.objects.assistant()]

        def among(*choices):
            return lambda: pick(choices)

        def sometimes(value):
            return lambda: pick([value(), value(), None])

        yes_or_no, seconds = among(True, False), among(None, 0, 59, 89, 90, 4000)
        self.fields = {
            Inquiry: {
                "status": among(*Inquiry.Status.values),
                "intent": among("", "refund"),
                "team": among(*self.teams),
                "owner": among(None, *self.readers),
                "is_taken_over": among(True, False, False),
                "created_at": moment,
                "closed_at": sometimes(moment),
            },
            Message: {
                "kind": among("customer", "reply"),
                "author": among(*people, people[-1], people[-1]),
                "is_thanks": yes_or_no,
                "created_at": moment,
            },
            Clock: {
                **dict.fromkeys(("first_reply_seconds", "resolution_seconds"), seconds),
                **dict.fromkeys(("first_reply_missed", "resolution_missed"), sometimes(yes_or_no)),
            },
            Rating: {"score": among(1, 4, 5), "rated_at": moment},
            Run: {
                "path": among(*Run.Path.values),
                "intent": among("refund", "cancel"),
                "declined": among("", 'A "reason"]'),
                "stop_reason": among("", "", "stale"),
                "prompt_tokens": among(0, 700),
                "cost": among(Decimal(0), Decimal("0.00000107")),
                "created_at": moment,
                "ended_at": sometimes(moment),
            },
            Proposal: {
                "status": among("executed", "executed", "rejected"),
                "is_edited": among(True, False, False),
                "decided_by": among(*self.readers),
                "requester": among(*people),
                "created_at": moment,
                "decided_at": sometimes(moment),
            },
            Action: {
                "status": among("done", "failed"),
                "order": among(None, self.order),
                "preview": among({}, {"amount": "3.10"}),
            },
            Payment: {"amount": among(Decimal("0.07"), Decimal("12.5")), "created_at": moment},
            Order: {"currency": among("USD", "EUR")},
        }

    def moment(self):
        return START + timedelta(minutes=self.rng.randrange(6 * 24 * 60))

    def make(self, model, **given):
        drawn = {name: value() for name, value in self.fields[model].items()}
        return model.objects.bulk_create([model(**drawn, **given)])[0]

    def any(self, model):
        pks = list(model.objects.order_by("pk").values_list("pk", flat=True))
        return model.objects.filter(pk=self.rng.choice(pks or [0]))

    def add(self):
        inquiry = self.make(Inquiry, customer=self.order.customer)
        for model in (Message, Message, Message, Clock, Rating)[: self.rng.randint(2, 6)]:
            self.make(model, inquiry=inquiry)
        inquiry = self.rng.choice([inquiry, inquiry, inquiry, None])
        run = self.make(Run, inquiry=inquiry, actor=self.rng.choice(self.readers), status="done")
        card = self.make(Proposal, inquiry=inquiry, run=run, reply="Done.")
        key = uuid.UUID(int=self.rng.getrandbits(128))
        self.make(Payment, order=self.order, kind="refund", key=key)
        self.make(Action, proposal=card, arguments={}, currency="USD", key=key)

    def change(self):
        model = self.rng.choice([*self.fields])
        name, value = self.rng.choice([*self.fields[model].items()])
        self.any(model).update(**{name: value()})

    def erase(self):
        self.any(self.rng.choice([Inquiry, Message, Rating, Run, Proposal, Payment])).delete()

    def merge(self):
        listed = list(
            Inquiry.objects.filter(merged_into=None).exclude(status="spam").order_by("pk")
        )
        if len(listed) > 1:
            merging.merge(self.desk.supervisor.user, *self.rng.sample(listed, 2))
            Run.objects.live().update(status="done")

    def reopen(self):
        for card in Proposal.objects.filter(inquiry__isnull=False, decided_at__isnull=False):
            AuditEntry.objects.create(
                event="inquiry.status_set",
                subject=f"inquiry:{card.inquiry_id}",
                facts={"status": "open"},
                at=card.decided_at + timedelta(hours=1),
            )

    def catch_up_a_little(self):
        keeping.count_some(self.rng.randint(1, 20))

    def selection(self):
        first = date(2026, 3, 25) + timedelta(self.rng.randrange(4))
        period = Period(first, first + timedelta(self.rng.choice([2, 80])), Targets.current().zone)
        team = self.rng.choice([None, None, *self.teams])
        return Selection(actor=self.rng.choice(self.readers), period=period, team=team)


def groups(selection):
    moments = [START + timedelta(days, hours=13) for days in (0, 2, 3)]
    found = {each.name: counting.by_step(selection, each) for each in measures.ALL}
    found["earlier"] = counting.by_step(selection, measures.CLOSED, with_earlier=True)
    found["ages"] = counting.around(selection, measures.BACKLOG, moments)
    return {name: sorted(each, key=repr) for name, each in found.items()}


def assert_agrees(selection):
    assert reading.kept(selection, measures.RECEIVED, [], None, None) is not None
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "kept", lambda *arguments: None)
        afresh = groups(selection)
    assert groups(selection) == afresh


def stored():
    return dict(Summary.objects.values_list("name", "amounts"))


@pytest.mark.parametrize("seed", range(3))
def test_summaries_equal_a_fresh_count_after_any_changes(desk, seed):
    history = History(desk, seed)
    Targets.objects.create(pk=1, time_zone=ZONES[seed % 3])
    for _ in range(12):
        history.add()
    steps = [history.change] * 12 + [history.add, history.erase, history.merge]
    for turn in range(6):
        if turn == 3:
            Targets.objects.update(time_zone=ZONES[(seed + 1) % 3])
        update_summaries()
        assert not Recount.objects.exists()
        for step in history.rng.choices([*steps, history.catch_up_a_little], k=8):
            step()
        if turn == 5:
            update_summaries()
            history.reopen()
        assert_agrees(history.selection())
    update_summaries()
    for _ in range(3):
        assert_agrees(history.selection())

    kept = stored()
    Summary.objects.all().delete()
    Contribution.objects.all().delete()
    keeping.SummaryState.objects.all().delete()
    update_summaries()
    assert kept == stored() != {}


def test_every_column_that_a_measure_reads_is_watched(desk, monkeypatch):
    read, as_sql = set(), Col.as_sql

    def noting(column, *arguments):
        read.add((column.target.model._meta.db_table, column.target.column))
        return as_sql(column, *arguments)

    monkeypatch.setattr(Col, "as_sql", noting)
    facts.of([0, 1], UTC)

    watched = {(each.table, name) for each in triggers.WATCHED for name in each.columns.split()}
    of_the_assistant = ("accounts_user", "accounts_role")
    never_change = {pair for pair in read if pair[0] in of_the_assistant or pair[1] == "id"}
    decide_who_sees_it = {("tickets_inquiry", "team_id"), ("tickets_inquiry", "owner_id")}
    assert read - never_change | decide_who_sees_it == watched


def test_a_page_is_the_same_before_and_after_its_rows_are_summarised(desk):
    desk.supervisor.approve(desk.asks_for_refund(desk.order()).proposal)
    tabs = ("", "inquiries/", "times/", "approvals/", "assistant/", "paths/")
    before = [figures(desk.supervisor, tab) for tab in tabs]
    update_summaries()
    assert [figures(desk.supervisor, tab) for tab in tabs] == before

    Summary.objects.filter(measure="received").update(amounts={'["refund"]': 7})
    assert figures(desk.supervisor)["New inquiries"] == "7"  # So it was read from them.


def test_of_two_workers_that_count_at_once_only_one_writes(desk, monkeypatch):
    chat = desk.receive("Hello?")
    keeping.count_some()
    count = facts.of

    def overtaken(*arguments):
        found = count(*arguments)
        monkeypatch.undo()
        Inquiry.objects.filter(pk=chat.pk).update(status="spam")
        update_summaries()
        return found

    monkeypatch.setattr(facts, "of", overtaken)
    keeping.count_some()
    assert figures(desk.supervisor)["New inquiries"] == "0"


def test_a_page_is_right_if_the_summaries_catch_up_while_it_is_made(desk):
    history = History(desk, 0)
    history.add()
    update_summaries()
    Inquiry.objects.update(status="open", created_at=START)
    period = Period(START.date(), START.date(), UTC)
    selection = Selection(actor=desk.supervisor.user, period=period)
    before = groups(selection)
    update_summaries()
    assert groups(selection) == before == groups(replace(selection, counted={}))


def test_what_changed_while_a_migration_had_the_triggers_off_is_counted(desk):
    desk.receive("Hello?")
    update_summaries()
    triggers.make_way(connection.alias, plan=["a migration"])
    Inquiry.objects.update(created_at=F("created_at") - timedelta(90))
    call_command("migrate", verbosity=0)
    assert figures(desk.supervisor)["New inquiries"] == "0"
    update_summaries()
    assert figures(desk.supervisor)["New inquiries"] == "0"
