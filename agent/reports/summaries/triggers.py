"""Has the database note each inquiry whose figures may have changed.

Unlike a signal, a trigger misses no bulk write or cascade, and costs the writer no query. They
are installed by `migrate`, so a change here reaches a desk with the next migration.
"""

import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db import connections, transaction
from django.db.models import F

from agent.models.summaries import NONE, Recount, SummaryState

PREFIX = "recount_"


class Watched(NamedTuple):
    table: str
    columns: str
    """Those that measures read."""
    inquiries: str = "SELECT {row}.inquiry_id WHERE {row}.inquiry_id IS NOT NULL"
    """A query for the ids to note."""
    events: tuple[str, ...] = ("INSERT", "UPDATE", "DELETE")
    when: str = "TRUE"


def _behind(payments: str) -> str:
    """The inquiries that these refunds count for."""
    return (
        f"SELECT coalesce(card.inquiry_id, {NONE}) FROM ({payments}) payment"  # noqa: S608
        " LEFT JOIN agent_action deed ON deed.key = payment.key"
        " LEFT JOIN agent_proposal card ON card.id = deed.proposal_id"
        " WHERE card.id IS NULL OR card.inquiry_id IS NOT NULL"
    )


WATCHED = [
    Watched(
        "tickets_inquiry",
        "status intent team_id owner_id merged_into_id is_taken_over created_at closed_at",
        "SELECT {row}.id",
    ),
    Watched("tickets_message", "inquiry_id kind author_id is_thanks created_at"),
    Watched(
        "tickets_clock",
        "inquiry_id first_reply_seconds first_reply_missed resolution_seconds resolution_missed",
    ),
    Watched("tickets_rating", "inquiry_id score rated_at"),
    Watched(
        "agent_run", "inquiry_id intent path stop_reason declined progress created_at ended_at"
    ),
    # Each step adds to these, and no measure reads them until the run stops.
    Watched(
        "agent_run",
        "status tools_called worked_ms prompt_tokens completion_tokens cost",
        events=("UPDATE",),
        when="{row}.status <> 'running'",
    ),
    Watched(
        "agent_proposal",
        "inquiry_id run_id requester_id status reply is_edited autopilot_rule_id"
        " decided_by_id is_decided_by_key created_at decided_at",
    ),
    Watched(
        "agent_action",
        "proposal_id order_id key status preview currency",
        "SELECT inquiry_id FROM agent_proposal"
        " WHERE id = {row}.proposal_id AND inquiry_id IS NOT NULL",
    ),
    # A payment may gain or lose its card by this.
    Watched(
        "agent_action",
        "proposal_id key",
        f"SELECT {NONE} FROM tickets_payment WHERE key = {{row}}.key",  # noqa: S608
    ),
    Watched(
        "tickets_payment",
        "order_id kind amount key created_at",
        _behind("SELECT {row}.key AS key"),
        when="{row}.kind = 'refund'",
    ),
    Watched(
        "tickets_order",
        "currency",
        _behind("SELECT key FROM tickets_payment WHERE order_id = {row}.id AND kind = 'refund'"),
        events=("UPDATE",),
    ),
    Watched(
        "accounts_auditentry",
        "event subject facts at",
        "SELECT CAST(substr({row}.subject, length('inquiry:') + 1) AS bigint)",
        events=("INSERT",),
        when="{row}.event = 'inquiry.status_set'",
    ),
]
_ROWS = {"INSERT": ["NEW"], "UPDATE": ["OLD", "NEW"], "DELETE": ["OLD"]}
_PRESENT = {
    "postgresql": "SELECT tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid)",
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
}
_DROP = {"postgresql": "DROP FUNCTION {name} CASCADE", "sqlite": "DROP TRIGGER {name}"}
_CREATE = {
    "postgresql": [
        "CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql"
        " AS $$ BEGIN {body}; RETURN NULL; END $$",
        "CREATE TRIGGER {name} {head} EXECUTE FUNCTION {name}()",
    ],
    "sqlite": ["CREATE TRIGGER {name} {head} BEGIN {body}; END"],
}


def install(using: str, **kwargs: Any) -> None:
    """After migrating."""
    database = connections[using]
    wanted = dict(_triggers(database.vendor))
    if _present(database) == wanted.keys():
        return
    if SummaryState._meta.db_table in database.introspection.table_names():
        with transaction.atomic(using), database.cursor() as cursor:
            drop(database)
            for statements in wanted.values():
                for statement in statements:
                    cursor.execute(statement)
            # Changes may have gone unnoted, so everything is counted again.
            SummaryState.objects.using(using).update(basis="", edition=F("edition") + 1)


def make_way(using: str, plan: list[Any], **kwargs: Any) -> None:
    """Before migrating, since neither database alters what a trigger names."""
    if plan:
        drop(connections[using])


def _present(database: Any) -> set[str]:
    with database.cursor() as cursor:
        cursor.execute(_PRESENT[database.vendor])
        return {name for (name,) in cursor.fetchall() if name.startswith(PREFIX)}


def drop(database: Any) -> None:
    with database.cursor() as cursor:
        for name in _present(database):
            cursor.execute(_DROP[database.vendor].format(name=name))


def _triggers(vendor: str) -> Iterator[tuple[str, list[str]]]:
    """Each is named for its text, so that a new version's are told from the old."""
    differs = "IS DISTINCT FROM" if vendor == "postgresql" else "IS NOT"
    for watched in WATCHED:
        for event in watched.events:
            rows, columns, of = _ROWS[event], watched.columns.split(), ""
            when = " OR ".join(watched.when.format(row=row) for row in rows)
            if event == "UPDATE":
                changed = " OR ".join(f"OLD.{name} {differs} NEW.{name}" for name in columns)
                of, when = f" OF {', '.join(columns)}", f"({when}) AND ({changed})"
            ids = " UNION ".join(watched.inquiries.format(row=row) for row in rows)
            head = f"AFTER {event}{of} ON {watched.table} FOR EACH ROW WHEN ({when})"
            body = f"INSERT INTO {Recount._meta.db_table} (inquiry) {ids}"
            name = PREFIX + hashlib.blake2s(f"{head} {body}".encode(), digest_size=8).hexdigest()
            yield name, [each.format(name=name, head=head, body=body) for each in _CREATE[vendor]]
