import json
import signal
import threading

import pytest
from django.core.management import CommandError, call_command

from agent.evaluation import control
from agent.models import Evaluation
from tests.evaluation.samples import by_workflow
from tests.evaluation.test_format import EXAMPLE
from tests.support.model import say
from tests.support.real_processes import command  # noqa: F401
from tests.support.waiting import PATIENCE, eventually

FOR_THE_LOOP = EXAMPLE.replace('path = "workflow"', "").replace("says =", 'route = "agent"\nsays =')


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "set"
    folder.mkdir()
    (folder / "kettle.toml").write_text(EXAMPLE)
    (folder / "loop.toml").write_text(FOR_THE_LOOP)
    return folder


def status_of(*arguments):
    try:
        call_command("eval", *map(str, arguments))
    except SystemExit as stop:
        return stop.code
    return 0


def recorded(*outcomes, status="done"):
    cases = dict.fromkeys(["kettle", "loop"], by_workflow())
    evaluation = control.start(None, cases, here=True)
    for name, outcome in zip(cases, outcomes, strict=True):
        evaluation.attempts.filter(case=name).update(outcome=outcome)
    control.EVALUATIONS.end(evaluation.pk, status)
    return evaluation.pk


def test_json_goes_to_standard_output_and_progress_to_standard_error(desk, folder, capsys):
    assert status_of("--folder", folder, "--repeat", 2, "--json") == 0

    printed = capsys.readouterr()
    report = json.loads(printed.out)
    assert report["counts"] == {"passed": 1, "failed": 0, "error": 0, "not_run": 1}
    assert report["pass_k"] == {"1": 1, "2": 1}
    assert report["cases"][0]["attempts"][1]["tools"][-1] == "refund_order"
    assert "[4/4] loop: not run" in printed.err


@pytest.mark.parametrize(
    ("outcomes", "status", "expected"),
    [
        (["passed", "failed"], "done", 1),
        (["passed", "error"], "done", 3),
        (["not_run", "not_run"], "done", 3),
        (["passed", "waiting"], "capped", 3),
    ],
)
def test_only_a_complete_and_clean_evaluation_exits_with_0(desk, outcomes, status, expected):
    assert status_of("--show", recorded(*outcomes, status=status)) == expected


def test_a_comparison_names_the_regressions(desk, capsys):
    recorded("passed", "passed")

    status_of("--show", recorded("failed", "passed"), "--compare", "last")

    assert "Regressions (1): kettle" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["ketle"], "No case is called ketle"),
        (["--kind", "hostile"], "There are no cases"),
        (["--repeat", "0"], "Repeats go from 1 to 20"),
        (["--max-cost", "nan"], "The spending cap goes from"),
        (["--compare", "9" * 30], "There is no evaluation"),
        (["--folder", "nowhere"], "nowhere is not a folder"),
    ],
)
def test_bad_input_exits_with_2_before_anything_runs(desk, folder, arguments, said):
    with pytest.raises(CommandError, match=said) as raised:
        status_of("--folder", folder, *arguments)

    assert raised.value.returncode == 2
    assert not Evaluation.objects.exists()


def test_the_sandbox_dies_with_the_command_and_leaves_nothing(command, folder, model_server):  # noqa: F811
    temporary, has_ended = command.folder / "temporary", threading.Event()
    temporary.mkdir()
    model_server.will(lambda request: has_ended.wait(PATIENCE) and say("Too late."))
    command.variables |= {"OPENAI_BASE_URL": model_server.url, "COUNTERSIGN_MODEL": "scripted"}
    command.variables["TMPDIR"] = str(temporary)
    process = command.start("eval", "--folder", folder)
    process.says("kettle: passed")
    eventually(lambda: model_server.requests)
    assert list(temporary.iterdir())

    process.stop(signal.SIGKILL)

    eventually(lambda: not list(temporary.iterdir()))
    has_ended.set()
