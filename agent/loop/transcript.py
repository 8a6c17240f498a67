"""One specialist's conversation with the model, read back from the run's saved steps.

Nothing is kept in memory alone, so a run that continues after a crash is in no way special.
"""

from dataclasses import dataclass, field
from typing import Any

from agent.loop import specialists
from agent.models import Step
from agent.runs.work import Work
from agent.tools import Tool, steering
from agent.tools.registry import NAME

Kind = Step.Kind
Turn = list[Step]
"""One of the model's answers, then the results and corrections that followed from it."""

IN_A_TURN = (Kind.TOOL, Kind.CHECK)
HOUSEKEEPING = {steering.more_tools.name, steering.read_result.name, steering.finish_subtask.name}


@dataclass
class Transcript:
    work: Work
    lane: int = 0
    """0 for the run's own assistant. For a specialist, the number of the step that handed off."""
    lines: dict[tuple[int, int], str] = field(default_factory=dict, compare=False)
    """Its calls as summaries have put them, so that a large result is not read at every step."""
    normalised: list[tuple[str, Any]] = field(default_factory=list, compare=False)
    """Its calls as they are compared for repeats, for the same reason."""

    @property
    def steps(self) -> list[Step]:
        """From the context on. Before it come routing, prefetching and a workflow that declined."""
        own = [step for step in self.work.steps if step.lane == self.lane]
        kinds = [step.kind for step in own]
        return own[kinds.index(Kind.CONTEXT) :] if Kind.CONTEXT in kinds else []

    @property
    def context(self) -> Step:
        return self.steps[0]

    @property
    def specialist(self) -> specialists.Specialist:
        return specialists.BY_NAME[self.context.name]

    def of_kind(self, kind: Step.Kind) -> list[Step]:
        return [step for step in self.steps if step.kind == kind]

    def turns(self) -> list[Turn]:
        turns: list[Turn] = []
        for step in self.steps:
            if step.kind == Kind.MODEL:
                turns.append([step])
            elif step.kind in IN_A_TURN:
                turns[-1].append(step)
        return turns

    def next_call(self) -> dict[str, Any] | None:
        """The first call that the model has made and that has no result yet."""
        if not (turns := self.turns()):
            return None
        answer, *results = turns[-1]
        return next(iter(answer.answered.get("tool_calls", [])[len(results) :]), None)

    def answer(self) -> str:
        """An answer with no tool call is the reply, unless it has been sent back."""
        match self.turns()[-1:]:
            case [[last]] if "tool_calls" not in last.answered:
                return str(last.answered["content"]).strip()
        return ""

    def hand_offs(self) -> list["Transcript"]:
        calls = (
            step
            for step in self.of_kind(Kind.TOOL)
            if is_call_of(steering.ask_ticket_specialist, step)
        )
        return [Transcript(self.work, step.number) for step in calls]

    def result_of(self, step: Step) -> dict[str, Any]:
        """A hand-off's result is what its specialist concluded, and staged."""
        if not is_call_of(steering.ask_ticket_specialist, step):
            return dict(step.answered)
        theirs = Transcript(self.work, step.number)
        staged = [
            call.answered["action"]
            for call in theirs.of_kind(Kind.TOOL)
            if "action" in call.answered
        ]
        return {"conclusion": theirs.answer(), "staged": staged}

    def reasoning(self) -> str:
        answers = (step.answered for step in self.of_kind(Kind.MODEL))
        return "\n".join(a["content"] for a in answers if "tool_calls" in a and a.get("content"))


def calls_in(turn: Turn) -> list[Step]:
    return [step for step in turn if step.kind == Kind.TOOL]


def tools_called(steps: list[Step]) -> list[str]:
    """The run's own assistant's, without those that only a loop has a use for."""
    answers = (step.answered for step in steps if step.kind == Kind.MODEL and not step.lane)
    names = (call["function"]["name"] for each in answers for call in each.get("tool_calls", []))
    return [name for name in names if name not in HOUSEKEEPING and NAME.fullmatch(name)]


def is_call_of(tool: Tool, step: Step) -> bool:
    return step.kind == Kind.TOOL and step.name == tool.name and not step.failed
