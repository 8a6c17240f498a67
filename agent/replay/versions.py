"""Which prompt, policy and tone a step was written with."""

from functools import cache
from pathlib import Path
from typing import Any

from django.template.loader import get_template

from agent.models import AssistantSettings, Step
from agent.replay import texts

PROMPTS: dict[str, str] = {
    Step.Kind.ROUTE: "route",
    Step.Kind.PLAN: "plan",
    Step.Kind.REFLECTION: "reflect",
    Step.Kind.OPINION: "truth",
}
SIGNS = {"policy": "prompts/_policy.txt", "tone": "settings.tone"}
"""By which a prompt's source shows that it holds one of the assistant's settings."""


def note(step: Step, settings: AssistantSettings | None) -> None:
    """The loop's own calls have those of their context, which is written once."""
    if name := prompt_of(step):
        every = in_force(name, settings)
        parts = {k: text for k, text in every.items() if SIGNS.get(k, "") in every["prompt"]}
        step.sent["versions"] = dict(zip(parts, texts.share(parts.values()), strict=True))


def prompt_of(step: Step) -> str:
    match step.kind:
        case Step.Kind.CONTEXT:
            return step.name
        case Step.Kind.SUMMARY:
            return "summary" if step.name else "sum_up"
        case _:
            return PROMPTS.get(step.kind, "")


@cache
def every_prompt() -> dict[str, str]:
    """By its file's name. They change only with the program."""
    template: Any = get_template("prompts/assistant.txt")
    paths = sorted(Path(template.origin.name).parent.glob("*.txt"))
    return {path.name: path.read_text("utf-8") for path in paths}


def in_force(prompt: str, settings: AssistantSettings | None) -> dict[str, str]:
    template: Any = get_template(f"prompts/{prompt}.txt")
    source = template.template.source
    return {"prompt": source, **{part: getattr(settings, part) for part in SIGNS if settings}}
