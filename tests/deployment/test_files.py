"""The image, the Compose file and the proxy agree with the desk, and with each other."""

import re
import tomllib

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import get_commands, load_command_class

from countersign.settings import environment
from infrastructure import shutdown
from tests.deployment.compose import CADDYFILE, DOCKERFILE, ROOT, services

SERVICES = services()
KEY = "0123456789" * 5


@pytest.mark.parametrize("name", ["web", "worker", "backup"])
def test_each_service_runs_a_command_of_the_desk_and_has_time_to_stop(name):
    program, *arguments = SERVICES[name]["command"]
    command = arguments.pop(0) if program == "countersign" else "backup"
    parser = load_command_class(get_commands()[command], command).create_parser("", command)

    parser.parse_args(arguments)
    assert int(SERVICES[name]["stop_grace_period"].removesuffix("s")) > shutdown.SECONDS


def test_every_variable_is_a_documented_setting():
    documented = (ROOT / "docs/running.md").read_text()

    assert [name for name in SERVICES["web"]["environment"] if f"`{name}`" not in documented] == []


def test_only_the_proxy_is_published_since_the_desk_believes_whoever_reaches_it():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["proxy"]
    assert f"reverse_proxy web:{SERVICES['web']['command'][-1]} " in CADDYFILE


def test_the_image_is_given_all_that_the_wheel_holds_and_can_dump_the_database():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    held = project["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    let_in = re.findall(r"(?m)^!(.+)", (ROOT / ".dockerignore").read_text())

    assert {each.split("/")[0] for each in held} | {project["project"]["readme"]} <= set(let_in)
    assert f"postgresql-client-{SERVICES['postgres']['image'].split(':')[1]} " in DOCKERFILE


def test_djangos_deployment_check_is_clean(command):
    command.variables["COUNTERSIGN_URL"] = SERVICES["web"]["environment"]["COUNTERSIGN_URL"]

    assert "no issues (2 silenced)" in command.output("check", "--deploy", "--fail-level", "INFO")


@pytest.mark.parametrize(
    ("url", "key", "cause"),
    [
        ("s3://id:hush@127.0.0.1/desk", KEY, "must start with https://"),
        ("http://127.0.0.1/desk", KEY, "must look like"),
        ("http://id:hush@127.0.0.1/", KEY, "must look like"),
        ("http://id:hush@127.0.0.1/desk", "", "needs COUNTERSIGN_SECRET_KEY"),
    ],
)
def test_a_mistake_in_the_buckets_address_is_named(monkeypatch, url, key, cause):
    monkeypatch.setenv("COUNTERSIGN_STORAGE_URL", url)
    monkeypatch.setenv("COUNTERSIGN_SECRET_KEY", key)

    with pytest.raises(ImproperlyConfigured, match=cause) as refusal:
        environment.storage()
    assert "hush" not in str(refusal.value)


def test_a_given_key_is_used_unless_it_is_weak_or_the_desk_has_another(monkeypatch, tmp_path):
    own = environment.secret_key(tmp_path / "old")
    for folder, given in (("old", own), ("new", KEY)):
        monkeypatch.setenv("COUNTERSIGN_SECRET_KEY", given)
        assert environment.secret_key(tmp_path / folder) == given
    assert list((tmp_path / "new").iterdir()) == []

    for folder, given, cause in (("old", KEY, "is not the key in"), ("new", "short", "50 or more")):
        monkeypatch.setenv("COUNTERSIGN_SECRET_KEY", given)
        with pytest.raises(ImproperlyConfigured, match=cause):
            environment.secret_key(tmp_path / folder)
