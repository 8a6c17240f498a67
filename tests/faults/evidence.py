"""What everyone has on record at the end: the desk, the shop, the mail server, staff, the model."""

import json
import re
from dataclasses import dataclass
from types import SimpleNamespace

from tests.faults.cases import names_in

TABLES = {
    "inquiries": ("id, subject, address, status", "tickets_inquiry"),
    "messages": ("id, inquiry_id, kind", "tickets_message"),
    "runs": ("id, inquiry_id, status, stop_reason, stop_detail, path", "agent_run"),
    "cards": ("id, inquiry_id, run_id, status, version, reply, is_reply_held", "agent_proposal"),
    "actions": (
        "a.id, a.proposal_id, a.tool, a.status, a.key, o.number",
        "agent_action a LEFT JOIN tickets_order o ON o.id = a.order_id",
    ),
    "reservations": ("proposal_id", "agent_reservation"),
    "orders": (
        "number, status, CAST(shipping_address AS TEXT) AS shipping_address",
        "tickets_order",
    ),
    "refunds": (
        "o.number, p.amount",
        "tickets_payment p JOIN tickets_order o ON o.id = p.order_id AND p.kind = 'refund'",
    ),
    "tickets": ("c.value", "tickets_ticket JOIN tickets_contact c ON c.customer_id = reporter_id"),
    "outbox": (
        "o.id, o.message_id, o.status, m.inquiry_id",
        "tickets_outgoingmail o LEFT JOIN tickets_message m ON m.id = o.reply_id",
    ),
    "unfiled": ("subject, outcome, cause", "tickets_incomingmail WHERE message_id IS NULL"),
    "audit": (
        "event, subject, CAST(facts AS TEXT) AS facts, u.email",
        "accounts_auditentry LEFT JOIN accounts_user u ON u.id = actor_id",
    ),
}


@dataclass
class Evidence:
    desk: SimpleNamespace
    """A list of rows for each of TABLES."""
    cases: list
    written: dict
    decisions: list
    left: set
    shop_keys: list
    """Of every call that reached the shop, whether or not it acted."""
    shop_made: list
    letters: list
    prompts: list
    """The customers that each request to the model named."""
    troubles: list
    """Processes that stopped by themselves, and work that did not go on after a fault."""
    chain_faults: str


def rows(stack, columns, source):
    names = [re.split("[. ]", column)[-1] for column in columns.split(", ")]
    found = stack.query(f"SELECT {columns} FROM {source} ORDER BY 1")
    return [SimpleNamespace(**dict(zip(names, row, strict=True))) for row in found]


def gather(trial):
    verified = trial.desk.command.run("verify_audit")
    desk = SimpleNamespace(**{name: rows(trial.stack, *table) for name, table in TABLES.items()})
    for entry in desk.audit:
        entry.facts = json.loads(entry.facts)
    for order in desk.orders:
        order.shipping_address = json.loads(order.shipping_address)
    return Evidence(
        desk=desk,
        cases=trial.cases,
        written=trial.customers.written,
        decisions=trial.staff.decisions,
        left=trial.staff.left,
        shop_keys=trial.shop.keys,
        shop_made=trial.shop.made,
        letters=trial.mail_server.letters,
        prompts=[names_in(body.decode()) for body in trial.model.bodies],
        troubles=[*trial.desk.exits, *trial.stalls],
        chain_faults=(verified.stderr or "It failed.") if verified.returncode else "",
    )
