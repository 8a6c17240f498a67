import pytest

from tests.mcp_client.support import Warehouse, serving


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
    warehouse = Warehouse(tmp_path)
    warehouse.name_in(tmp_path / "mcp.json")
    warehouse.desk = desk
    warehouse.is_checked()
    return warehouse
