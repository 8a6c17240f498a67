import fcntl
import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from agent.custom import scripts
from agent.models import CustomTool
from tests.support.desk import refused

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(settings, tmp_path):
    settings.TOOLS_DIR = tmp_path

    def run(code, seconds=20, name="it", **arguments):
        (tmp_path / "it").write_text(f"#!{sys.executable} -S\nimport json, os, sys\n{code}")
        (tmp_path / "it").chmod(0o700)
        return scripts.run(CustomTool(target={"script": name, "seconds": seconds}), arguments, None)

    return run


def test_a_script_gets_json_and_nothing_of_the_desks(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    code = "print(json.dumps([json.load(sys.stdin), sys.argv[1:], sorted(os.environ)]))"

    assert run(code, a="$(id)") == [{"a": "$(id)"}, [], ["HOME", "LANG", "PATH", "TMPDIR"]]


@pytest.mark.parametrize("code", ["bytearray(2**30)", "while True: print('x' * 9999)", "1 / 0"])
def test_a_script_that_passes_a_limit_or_crashes_has_an_unknown_outcome(run, code):
    with refused("unknown_outcome") as raised:
        run(code)
    assert "did not finish" not in raised.value.cause


def test_the_whole_process_group_ends_at_the_time_limit(run, tmp_path, monkeypatch):
    lock, forked = tmp_path / "lock", tmp_path / "forked"
    monkeypatch.setattr(scripts, "monotonic", lambda: 21 if forked.exists() else 0)
    hold = f"import fcntl, time\nf = open({str(lock)!r}, 'w')\nfcntl.flock(f, fcntl.LOCK_EX)"
    fork = f"os.fork()\nopen({str(forked)!r}, 'w')"
    with refused("unknown_outcome"):
        run(f"{hold}\n{fork}\ntime.sleep(8)\nf.write('lived')\nf.flush()", seconds=20)

    with lock.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)  # Free only once parent and child have both gone.
        assert file.read() == ""


def test_a_script_can_refuse_and_only_the_folders_files_are_scripts(run, tmp_path):
    with refused("tool_refused"):
        run("sys.exit(10)")
    with refused("no_script"):
        run("", name=f"../{tmp_path.name}/it")


def test_the_example_in_the_docs_works_as_it_is_written(desk, settings, tmp_path):
    page = (ROOT / "docs/custom-tools.md").read_text().partition("## Tier")[0]
    code, schema = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    script = Path(shutil.copy(ROOT / "examples/tools/store_credit.py", tmp_path))
    assert script.read_text() == code
    settings.TOOLS_DIR = tmp_path
    typed = dict(re.findall(r"\| (.+) \| `(.+)` \|", page)) | {"Arguments": schema}
    url, data = "/settings/tools/new/script/", {}
    for field in desk.admin.browser.get(url).context["form"]:
        value = typed.pop(field.label, field.value() or "")
        choices = {str(text): key for key, text in getattr(field.field, "choices", [])}
        data[field.name] = choices.get(value, value)
    assert (typed, desk.admin.clicks(url, data).status_code) == ({}, 302)
    tool = frozenset(["store_credit"])
    desk.set_rights("supervisor", ask=tool, approve=tool)
    chat = desk.receive("My parcel was late.", route="none")

    url = f"/inquiries/{chat.pk}/tools/store_credit/"
    typed = {"Amount": "12.50", "Reason": "Late"}
    data = {f.html_name: typed[f.label] for f in desk.supervisor.browser.get(url).context["form"]}
    desk.supervisor.clicks(
        url, data | {"shown": desk.supervisor.clicks(url, data).context["shown"]}
    )

    [action] = chat.proposal.live_actions()
    assert action.summary == "Give 12.50 USD of store credit to maya@example.org"
    assert (action.status, action.reference) == ("done", f"CR-{str(action.key)[:8]}")
    assert json.loads((tmp_path / "credits.jsonl").read_text())["amount"] == "12.50"
