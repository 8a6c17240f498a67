import os
import shutil
import signal

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import Visitor
from tests.support.processes import Command
from tests.support.real_processes import command, migrated, server  # noqa: F401
from tests.support.waiting import PATIENCE

OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("There is no chromium on the PATH.")
    # One for each test: while Playwright's event loop is open, Django refuses to use the database.
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=OFFLINE) as browser,
    ):
        yield browser


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor. An error in any visitor's console fails the test."""
    visitors = []

    def visit(address):
        visitors.append(Visitor(browser.new_context().new_page(), address))
        return visitors[-1]

    yield visit
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest.fixture(scope="session")
def sample_shop(tmp_path_factory):
    """A demo's data folder, to copy, since filling one takes longer than most stories."""
    with Command(tmp_path_factory.mktemp("sample")) as first:
        first.start_demo()
        first.started[0].stop(signal.SIGTERM)
    return first.folder / "data"


@pytest.fixture
def demo(visit, command, sample_shop):  # noqa: F811
    """Enters a new demo in a role."""
    shutil.copytree(sample_shop, command.folder / "data", dirs_exist_ok=True)
    address = command.start_demo()

    def enter(role):
        visitor = visit(address)
        visitor.become(role)
        return visitor

    return enter
