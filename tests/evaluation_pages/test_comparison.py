import re

import pytest

from agent.evaluation.comparison.cases import compare
from agent.evaluation.comparison.wording import Wording
from agent.models import AssistantSettings, Evaluation, Example, Intent, Lesson, Rule
from tests.evaluation_pages.finished import case, finished, url
from tickets.models import Policy

pytestmark = pytest.mark.usefixtures("desk")


def test_only_an_unchanged_case_that_was_judged_twice_is_a_regression_or_a_fix():
    stories = {
        "broke": ("passed", "failed"),
        "retitled": ("passed", "failed"),
        "mended": ("failed", "passed"),
        "good": ("passed", "passed"),
        "bad": ("failed", "failed"),
        "harder": ("passed", "failed"),
        "easier": ("failed", "passed"),
        "no_model": ("passed", "not_run"),
        "had_no_model": ("not_run", "failed"),
        "outage": ("passed", "error"),
        "added": (None, "failed"),
        "dropped": ("failed", None),
    }
    before, after = ({name: s[at] for name, s in stories.items() if s[at]} for at in (0, 1))
    edited = {name: case(name, says="Other words") for name in ("harder", "easier")}
    edited["retitled"] = case("retitled", title="A better title")

    found = compare(finished(before), finished(after, edited)).as_json()

    assert found["regressions"] == ["broke", "retitled"]
    assert found["fixes"] == ["mended"]
    assert (found["still_passing"], found["still_failing"]) == (["good"], ["bad"])
    assert found["changed"] == ["easier", "harder"]
    assert found["not_run"] == ["had_no_model", "no_model", "outage"]
    assert (found["new"], found["removed"], found["settings"]) == (["added"], ["dropped"], [])


def test_neither_more_repeats_nor_fewer_cases_change_what_a_round_takes():
    earlier = finished({"a": "passed", "b": "passed"}, tokens=100)
    later = finished({"a": "passed failed passed"}, tokens=150)

    lines = list(compare(earlier, later).lines())

    assert "  Regressions (1): a" in lines
    assert "  Tokens: 100 → 150 (+50%)" in lines
    assert "  Cost: $0.01 → $0.01 (0%)" in lines


def test_with_nothing_in_common_it_does_not_say_that_nothing_got_worse(desk):
    earlier, later = finished({"a": "passed"}), finished({"a": "not_run"})

    assert "  No case can be compared." in compare(earlier, later).lines()
    assert "No regressions" not in desk.supervisor.sees(url("compare_evaluation", later))


def test_the_page_shows_the_lines_that_changed_since_any_earlier_evaluation(desk):
    AssistantSettings.objects.update(policy="Be kind.\nNo refunds on gift cards.")
    first = finished({"a": "passed"})
    AssistantSettings.objects.update(policy="Be kind.", tone="Brisk")
    refund = Intent.objects.get(key="refund")
    Rule.objects.create(name="Broken", phrases="broken", intent=refund)
    Example.objects.create(intent=refund, text="I am Omar of Elm Street")
    finished({"a": "failed"})
    last = finished({"a": "failed"})
    Evaluation.objects.filter(pk=last.pk).update(model="tiny")
    address = url("compare_evaluation", last)

    assert "No regressions" in desk.supervisor.sees(address)
    page = desk.supervisor.sees(f"{address}?with={first.pk}")

    assert f"1 regression since evaluation {first.pk}:" in page
    assert "<del>No refunds on gift cards.</del>" in page
    assert "Be kind." not in page
    for line in ("tiny", "Brisk", "Broken: broken → Refund"):
        assert f"<ins>{line}</ins>" in page
    assert "Omar" not in str(last.setup)


def test_a_lesson_is_a_difference_once_it_is_confirmed(desk):
    first = finished({"a": "passed"})
    Lesson.objects.create(text="Never refund Omar.")
    assert compare(first, finished({"a": "passed"})).differences == []

    Lesson.objects.update(confirmed_by=desk.admin.user)
    last = finished({"a": "failed"})

    [difference] = compare(first, last).differences
    assert [edit.label for edit in difference.edits] == ["Lessons"]
    assert "Omar" not in str(last.setup)


def test_only_an_earlier_evaluation_can_be_chosen(desk):
    only = finished({"a": "passed"})
    address = url("compare_evaluation", only)

    assert "There is no earlier evaluation" in desk.supervisor.sees(address)
    for chosen in (only.pk, "x", "9" * 30):
        assert desk.supervisor.browser.get(address, {"with": chosen}).status_code == 404


def test_settings_are_named_as_on_their_own_pages(desk):
    first = finished({"a": "passed"})
    Policy.objects.update(photo_above=50, offers_replacement_first=True, cancel_statuses=[])
    AssistantSettings.objects.update(most_steps=9, planned_intents=["order_status"])
    Intent.objects.filter(key="order_status").update(path="person")
    second = finished({"a": "passed"})

    page = desk.supervisor.sees(url("compare_evaluation", second))

    shown = "".join(re.findall(r'<div class="edit">.*?</div>', page))
    for words in ("Ask for a photo", "<ins>Yes</ins>", "<del>Pending</del>", "Most model calls"):
        assert words in shown
    assert "_" not in shown
    names = {*first.setup["orders"], *first.setup["prompt"], *first.setup["routing"]}
    assert all(Wording().label(name) or name.endswith(".txt") for name in names)
