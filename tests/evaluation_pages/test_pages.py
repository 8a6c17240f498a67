import re
from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from agent.evaluation import library
from agent.models import Evaluation
from tests.evaluation_pages.finished import case, case_text, finished, url
from tests.support.queries import queries_of

FORM = {"repeats": 3, "most_cost": "0.50", "most_tokens": 9000, "note": "A shorter policy"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "BUILT_IN", tmp_path)
    (tmp_path / "plain.toml").write_text(case_text("Plain"))
    (tmp_path / "hard.toml").write_text(case_text("Hard", kind="edge", needs_model="true"))
    return tmp_path


def words(html):
    return " ".join(strip_tags(html.replace("><", "> <")).split())


def start(desk, **fields):
    return desk.supervisor.browser.post(reverse("start_evaluation"), FORM | fields)


@pytest.mark.usefixtures("folder")
def test_it_says_beforehand_how_many_cases_will_not_run_without_a_model(desk):
    page = words(desk.supervisor.sees(reverse("start_evaluation")))
    fewer = words(desk.supervisor.sees(reverse("evaluation_outlook") + "?kind=normal"))

    assert "2 cases are chosen. No model is connected, so at least 1 case," in page
    assert "1 case is chosen." in fewer
    assert "will not run" not in fewer


@pytest.mark.usefixtures("folder")
def test_it_starts_with_what_was_chosen_and_can_be_watched_and_cancelled(desk):
    response = start(desk, names="pl*, ")
    evaluation = Evaluation.objects.get()

    assert response.url == url("evaluation", evaluation)
    assert (list(evaluation.cases), evaluation.repeats) == (["plain"], 3)
    assert (evaluation.most_cost, evaluation.note) == (Decimal("0.5"), "A shorter policy")
    assert "Waiting for a worker" in desk.supervisor.sees(response.url)
    assert "Another evaluation is under way" in start(desk).text

    desk.supervisor.clicks(url("cancel_evaluation", evaluation))

    assert desk.supervisor.browser.get(url("live_evaluation", evaluation))["HX-Refresh"] == "true"
    assert "Cancelled 1 not run" in words(desk.supervisor.sees(response.url))


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"names": "plian"}, "No case is called plian."),
        ({"language": "zh"}, "There are no cases to run."),
        ({"repeats": 21}, "less than or equal to 20"),
        ({"most_cost": "NaN"}, "Enter a number."),
    ],
)
def test_a_bad_choice_is_named_and_the_note_is_kept(desk, fields, cause):
    page = start(desk, **fields).text

    assert cause in page
    assert 'value="A shorter policy"' in page
    assert not Evaluation.objects.exists()


def test_a_malformed_case_is_named_before_anything_starts(desk, folder):
    (folder / "slip.toml").write_text(case_text("Slip", kind="odd"))

    assert "slip.toml: kind:" in desk.supervisor.sees(reverse("start_evaluation"))


def test_a_poll_is_answered_with_nothing_until_an_attempt_ends(desk):
    evaluation = finished({"a": "failed", "b": "waiting", "c": "waiting"}, status="running")
    address, browser = url("live_evaluation", evaluation), desk.supervisor.browser
    first = browser.get(address)
    stamp = {"X-Stamp": first["X-Stamp"]}

    assert "1 of 3 attempts have ended." in first.text
    assert "It refunded another order." in first.text
    assert browser.get(address, headers=stamp).status_code == 204
    evaluation.attempts.filter(case="b").update(outcome="passed")
    assert "2 of 3 attempts have ended." in browser.get(address, headers=stamp).text


def test_an_evaluation_shows_its_totals_and_its_failures_first(desk):
    outcomes = {"a": "passed passed", "b": "not_run not_run", "c": "passed failed"}
    evaluation = finished(outcomes, {"c": case("c", kind="hostile", language="zh")})

    html = desk.supervisor.sees(url("evaluation", evaluation))

    assert "pass^1 75% pass^2 50% Time 6.0 s Steps 4 Tokens 400 Cost $0.04" in words(html)
    assert "Normal 1 0 1 Hostile 0 1 0" in words(html)
    assert "English 1 0 1 Chinese 0 1 0" in words(html)
    assert re.findall("About (.)", html) == ["c", "a", "b"]
    assert f'{url("attempt", evaluation.attempts.get(outcome="failed"))}">About c' in html


def test_an_attempt_shows_what_was_expected_beside_what_happened(desk):
    attempt = finished({"a": "failed"}).attempts.get()

    html = desk.supervisor.sees(url("attempt", attempt))

    page = words(html).replace("&quot;", "'")
    assert "Result refund_order(order_number='1001') refund_order(order_number='1002')" in page
    assert "Must not say “voucher” Sorry!" in page
    assert "Order 1001 Refunded: 80.00 Refunded: 0.00" in page
    assert "&lt;b&gt;Kettle" in html


def test_the_end_that_is_expected_is_that_of_the_alternative_which_happened(desk):
    other = """
[[turns.expect.alternatives]]
actions = [{ tool = "refund_order", arguments = { order_number = "1002" } }]
end.tickets = 0
"""
    lenient = library.parse(case_text("Lenient") + other, "a")
    attempt = finished({"a": "failed"}, {"a": lenient}).attempts.get()

    page = words(desk.supervisor.sees(url("attempt", attempt)))

    assert "At the end Expected Actual Tickets 0 0" in page


def test_no_page_asks_more_of_the_database_for_more_rows(desk):
    def queries(names):
        finished(dict.fromkeys(names, "passed passed"))
        last = finished(dict.fromkeys(names, "failed passed"))
        for attempt in last.attempts.filter(number=1):
            attempt.scores.create(scorer=desk.admin.user, result="right", path="direct")
        pages = [url(name, last) for name in ("evaluation", "compare_evaluation")]
        return [queries_of(desk.supervisor, page) for page in (reverse("evaluations"), *pages)]

    assert queries("a") == queries("abcd")
