from django.urls import reverse

from agent.models import Score
from tests.evaluation_pages.finished import finished, url


class Scorer:
    def __init__(self, person):
        self.browser = person.browser
        self.page = self.browser.get(reverse("scoring"), follow=True)

    @property
    def attempt(self):
        return self.page.context.get("attempt")

    def posts(self, name, row, **data):
        self.page = self.browser.post(url(name, row), data, follow=True)

    def marks(self, result="right", path="direct", comment=""):
        self.posts("score_attempt", self.attempt, result=result, path=path, comment=comment)


def test_each_judged_attempt_is_shown_once_and_without_its_verdict(desk):
    finished({"a": "failed", "b": "not_run", "c": "error", "d": "passed"})
    scorer, shown = Scorer(desk.supervisor), []

    while scorer.attempt:
        shown.append(scorer.attempt.case)
        for verdict in ("Failed", "Passed", "It refunded another order."):
            assert verdict not in scorer.page.text
        scorer.marks(comment="Private words")

    assert shown == ["a", "d"]
    assert "Nothing is left for you to score" in scorer.page.text
    assert [set(facts) for facts in desk.audited("evaluation.scored")] == [
        {"attempt", "result", "path"}
    ] * 2


def test_a_colleague_begins_with_what_no_one_has_scored(desk):
    finished({"a": "passed", "b": "passed"})
    Scorer(desk.supervisor).marks()

    colleague = Scorer(desk.admin)

    assert colleague.attempt.case == "b"
    colleague.marks()
    assert colleague.attempt.case == "a"


def test_undo_takes_back_ones_own_score_and_keeps_what_was_typed(desk):
    attempt = finished({"a": "passed"}).attempts.get()
    Scorer(desk.admin).marks()
    scorer = Scorer(desk.supervisor)
    scorer.marks("wrong", comment="Too curt")

    scorer.posts("undo_score", attempt)

    assert 'value="Too curt"' in scorer.page.text
    assert [score.scorer_id for score in Score.objects.all()] == [desk.admin.pk]


def test_what_was_skipped_is_no_score_and_can_be_brought_back(desk):
    evaluation = finished({"a": "passed", "b": "passed"})
    scorer = Scorer(desk.supervisor)
    scorer.posts("skip_attempt", scorer.attempt)
    scored = scorer.attempt
    scorer.marks()
    scorer.posts("skip_attempt", scored)  # From a tab that was left open.

    assert "1 attempt scored" in desk.supervisor.sees(url("evaluation", evaluation))
    assert "Go back to the 1 you skipped" in scorer.page.text
    scorer.posts("score_evaluation", evaluation)
    assert scorer.attempt.case == "a"
    assert Score.objects.get().result == "right"


def test_half_a_score_is_not_saved_and_its_comment_is_kept(desk):
    finished({"a": "passed"})
    scorer = Scorer(desk.supervisor)

    scorer.marks(path="", comment="Hmm")

    assert 'value="Hmm"' in scorer.page.text
    assert not Score.objects.exists()


def test_scoring_again_replaces_ones_score(desk):
    attempt = finished({"a": "passed"}).attempts.get()
    scorer = Scorer(desk.supervisor)
    scorer.marks()

    scorer.posts("score_attempt", attempt, result="wrong", path="wasteful")

    assert list(Score.objects.values_list("result", "path")) == [("wrong", "wasteful")]


def test_the_evaluation_shows_where_people_disagree_with_the_verdict(desk):
    evaluation = finished({"a": "passed", "b": "passed", "c": "failed", "d": "failed"})
    scorer = Scorer(desk.supervisor)
    for result in ("right", "partly", "right", "partly"):
        scorer.marks(result)

    page = desk.admin.browser.get(url("evaluation", evaluation))

    assert [score.attempt.case for score in page.context["tally"].disagreements] == ["b", "c"]
    assert "2 scores disagree with the automatic verdict." in page.text
