"""Decides who handles a message: a workflow, the model loop or a person."""

import re
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts import audit
from accounts.models import Team
from agent.models import Example, Intent, Routing, Rule, Run
from agent.providers import client
from agent.router import learning, lessons, rules, small_model, understanding, wording
from agent.router.intents import ORDER_CHANGES, OTHER
from agent.router.lessons import Lesson
from agent.router.sender import Leaning, leaning
from infrastructure.prepared import Argument, prepared
from infrastructure.text import language_of
from tickets.inquiries import reading
from tickets.knowledge import answers
from tickets.models import Inquiry
from tickets.models.teamwork import Priority

LONGEST_ROUTED = 4000

_ATTACHMENT = re.compile(
    r"\[(?:image|cid|photo|attachment|图片)[^\]\n]{0,200}\]|\b[\w-]{1,80}\.(?:jpe?g|png|heic|gif)\b",
    re.IGNORECASE,
)
_PRESSING = (
    r"\b(?:urgent(?:ly)?|emergency|chargeback|lawyer|legal action|caught fire|electric shock)\b"
    r"|紧急|加急|律师|起火|漏电"
)


@dataclass(frozen=True)
class Route:
    intents: list[str]
    path: str
    reason: str
    """Safe to show with the inquiry: it never quotes another customer."""
    language: str | None
    takes_back: bool
    """The customer's last word is that they no longer want what they asked for."""
    confidence: float = 0
    priority: str = Priority.NORMAL.value
    team_id: int | None = None
    example_id: int | None = None
    """The desk's own example that decided, if one did."""
    text: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: str = "0"

    @property
    def intent(self) -> str:
        return self.intents[0]


@dataclass(frozen=True)
class _Verdict:
    confidence: float
    reason: str
    example_id: int | None = None


@dataclass
class _Reading:
    """What the customer wants so far, as their messages are read in turn."""

    wanted: dict[str, _Verdict] = field(default_factory=dict)
    otherwise: _Verdict = _Verdict(0, "")
    is_unsure: bool = False
    takes_back: bool = False
    unmeant: set[str] = field(default_factory=set)
    rules: list[Rule] = field(default_factory=list)


def route(
    words: list[str], inquiry: Inquiry | None = None, wanted: str = "", *, sender: str = ""
) -> Route:
    """`words` are the customer's new messages, oldest first. Call it outside any transaction."""
    texts = [_ATTACHMENT.sub(" ", reading.new_part(text)).strip() for text in words]
    known = {intent.key: intent for intent in _intents()}
    read, text = _read(texts, inquiry, inquiry.address if inquiry else sender), "\n".join(texts)
    is_forced, opinion = wanted == Run.Path.AGENT, small_model.Opinion([])
    if read.is_unsure and not read.wanted and not is_forced and client.has_small_model():
        opinion = small_model.ask(text, known)
        _heed(read, opinion)
    verdicts = {key: verdict for key, verdict in read.wanted.items() if key in known}
    verdicts = verdicts or {OTHER: read.otherwise}
    intents = [known[key] for key in verdicts]
    reasons = [verdict.reason for verdict in verdicts.values()]
    reasons += [_("The rule “%s” matched.") % rule for rule in read.rules]
    if is_forced:
        reasons.insert(0, _("Sent straight to the loop."))
    teams = [rule.team_id for rule in read.rules] + [intent.team_id for intent in intents]
    return Route(
        intents=list(verdicts),
        path=_path(intents, is_forced).value,
        reason=" ".join(dict.fromkeys(filter(None, reasons))),
        language=language_of(text[:2000]),
        takes_back=read.takes_back and not read.wanted,
        confidence=round(min(verdict.confidence for verdict in verdicts.values()), 3),
        priority=_priority(intents, read.rules, text).value,
        team_id=next(filter(None, teams), None),
        example_id=next(filter(None, (each.example_id for each in verdicts.values())), None),
        text=text.strip()[: lessons.LONGEST_EXAMPLE],
        prompt_tokens=opinion.prompt_tokens,
        completion_tokens=opinion.completion_tokens,
        cost=opinion.cost,
    )


def label(inquiry: Inquiry, route: Route) -> None:
    """Call with the inquiry locked. What staff have chosen stands, and urgency only ever rises."""
    routing = _routing_of.first(inquiry.pk)
    labels: dict[str, object] = {"language": route.language or inquiry.language}
    is_news = route.intent != OTHER or not inquiry.intent
    if not (routing and routing.corrected_by_id):
        if is_news:
            labels["intent"] = route.intent
            pk = route.example_id
            example = Example.objects.filter(pk=pk).first() if pk else None
            Routing(inquiry=inquiry, reason=route.reason, text=route.text, example=example).save(
                force_insert=not routing
            )
        if route.priority == Priority.URGENT:
            labels["priority"] = route.priority
        # An inquiry that a person or a team has already taken up does not move from under them.
        if route.team_id and not inquiry.owner_id and inquiry.team.is_default:
            labels["team"] = Team.objects.filter(pk=route.team_id).first() or inquiry.team
    team, priority = inquiry.team_id, inquiry.priority
    inquiry.change(**labels)
    if inquiry.team_id != team:
        audit.record(None, "inquiry.moved", inquiry, team=inquiry.team_id)
    if inquiry.priority != priority:
        audit.record(None, "inquiry.priority_set", inquiry, priority=inquiry.priority)


def _read(texts: list[str], inquiry: Inquiry | None, sender: str) -> _Reading:
    read = _Reading(otherwise=_Verdict(0, _("There are no words to go by.")))
    every_rule = _rules()
    for text in texts:
        if wording.takes_back(text):
            read.wanted.clear()
            read.takes_back = True
        if rule := rules.first_match(every_rule, text, sender):
            read.rules.append(rule)
        if rule and rule.intent:
            _take(read, rule.intent.key, _Verdict(1, ""))
        elif len(text) > LONGEST_ROUTED:
            read.wanted.clear()
            read.is_unsure = False
            read.otherwise = _Verdict(0, _("It is too long to route safely."))
            break
        elif re.search(r"[^\W_]", text):
            _classify(read, text, leaning(inquiry, text))
    return read


def _classify(read: _Reading, text: str, by_orders: Leaning) -> None:
    syllabus = lessons.current()
    learned = learning.best_for(syllabus)
    understood = understanding.understand(text, learned, by_orders)
    read.unmeant = understood.unmeant
    for intent in understood.denied:
        read.wanted.pop(intent, None)
        read.takes_back = True
    recalled = syllabus.recall(text)
    if recalled and recalled[0].label not in understood.unmeant:
        lesson, likeness = recalled
        _take(read, lesson.label, _by_example(lesson, likeness))
        return
    if understood.if_answered and _is_answered(text):
        understood.findings = [understood.if_answered]
    for finding in understood.findings:
        lesson = learned.nearest(finding.words, finding.intent)
        _take(read, finding.intent, _by_example(lesson, finding.confidence))
    if not understood.findings:
        read.is_unsure = True
        reason = _("No rule matched, and no example is close enough.")
        read.otherwise = _Verdict(0, reason)


def _is_answered(text: str) -> bool:
    return any(hit.answers for hit in answers.search(text, only_public=True, limit=1))


def _take(read: _Reading, intent: str, verdict: _Verdict) -> None:
    if intent == OTHER:
        read.otherwise = verdict
    else:
        read.wanted[intent] = verdict


def _by_example(lesson: Lesson, confidence: float) -> _Verdict:
    if lesson.pk:
        return _Verdict(confidence, _("It is like example %s, from staff.") % lesson.pk, lesson.pk)
    return _Verdict(confidence, _("It is like the built-in example “%s”.") % lesson.text)


def _heed(read: _Reading, opinion: small_model.Opinion) -> None:
    # A prompt is no guard: what the wording rules out stays out.
    intents = [key for key in opinion.intents if key not in read.unmeant & ORDER_CHANGES]
    for intent in intents:
        reason = _("No example is close enough, so the small model decided.")
        # A model gives no figure of its own, so its answer counts as just sure enough.
        _take(read, intent, _Verdict(understanding.SURE, reason))
    if not intents:
        reason = _("No example is close enough, and the small model gave no usable answer.")
        read.otherwise = _Verdict(0, reason)


def _path(intents: list[Intent], is_forced: bool) -> Run.Path:
    if not is_forced and any(intent.path == Run.Path.PERSON for intent in intents):
        return Run.Path.PERSON
    if not is_forced and all(i.has_workflow and i.path == Run.Path.WORKFLOW for i in intents):
        return Run.Path.WORKFLOW
    return Run.Path.AGENT if client.has_model() else Run.Path.PERSON


def _priority(intents: list[Intent], matched: list[Rule], text: str) -> Priority:
    is_urgent = (
        any(intent.priority == Priority.URGENT for intent in intents)
        or any(rule.is_urgent for rule in matched)
        or any(wording.requests(_PRESSING, text))
    )
    return Priority.URGENT if is_urgent else Priority.NORMAL


@prepared
def _intents() -> QuerySet[Intent]:
    return Intent.objects.all()


@prepared
def _rules() -> QuerySet[Rule]:
    return Rule.objects.select_related("intent")


@prepared
def _routing_of(inquiry: Argument) -> QuerySet[Routing]:
    return Routing.objects.filter(inquiry=inquiry)
