import pytest

from tests.mcp_client.support import PROGRAM, QUICK_PROGRAM, Warehouse, serving


@pytest.fixture(scope="session")
def listening(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("warehouse")) as warehouse:
        yield warehouse


@pytest.fixture
def by_http(desk, listening):
    listening.reset()
    listening.add_to(desk)
    return listening


@pytest.fixture
def by_stdio(desk, tmp_path):
    return Warehouse(tmp_path).run_by(desk, PROGRAM)


@pytest.fixture
def by_command(desk, tmp_path):
    return Warehouse(tmp_path).run_by(desk, QUICK_PROGRAM)
