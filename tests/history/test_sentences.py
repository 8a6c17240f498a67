"""Every event that the code can record has a sentence."""

import ast
import re
from pathlib import Path

import accounts
from agent.models import Proposal, Run
from tickets.history.vocabulary import SENTENCES, TOPICS
from tickets.models import Message

ROOT = Path(accounts.__file__).parent.parent
EVENT = re.compile(r"(?!.*\.(?:html|txt|toml|csv)$)[a-z_]+\.[a-z_]+")
RECORDS = re.compile(r"\b(?:audit|gateway)\.(?:record\w*|entry|refusals)\(|^def record\(", re.M)
PUT_TOGETHER = {
    "message.{}": Message.Kind.values,
    "mail.{}": ["sent", "failed", "unknown", "no_mail"],
    "proposal.{}": [
        each for each in Proposal.Status.values if each not in ("pending", "executing")
    ],
    "return.{}": ["received", "abandoned"],
    "run.{}": [status for status in Run.Status.values if status not in ("queued", "running")],
    "{}.removed": ["intent", "rule", "example"],
}
"""What each event that is written as an f-string can stand for."""


def events_in(source):
    """Any string of that shape, since an event is often handed through a function or two."""
    if not RECORDS.search(source):
        return
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and EVENT.fullmatch(str(node.value)):
            yield node.value
        elif isinstance(node, ast.JoinedStr):
            shape = "".join(
                part.value if isinstance(part, ast.Constant) else "{}" for part in node.values
            )
            if EVENT.fullmatch(shape.replace("{}", "x")):
                yield from (shape.replace("{}", each) for each in PUT_TOGETHER.get(shape, ["?"]))


def test_every_event_in_the_code_has_a_sentence_and_a_topic():
    files = [
        path for app in ("accounts", "tickets", "agent") for path in (ROOT / app).rglob("*.py")
    ]
    events = {event for path in files for event in events_in(path.read_text())}

    assert {"proposal.approved", "message.reply", "access.refused"} <= events
    assert sorted(events - SENTENCES.keys()) == []
    assert {event.partition(".")[0] for event in SENTENCES} == TOPICS.keys()
