"""Generated calls, over HTTP, against what the OpenAPI document promises.

For a longer run, give SCHEMATHESIS the options to use in place of the quick ones.
"""

import os
import shlex
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from accounts import keys
from tests.access import rows
from tickets.models import Order

QUICK = "--phases examples,fuzzing --max-examples 6 --seed 1"
BUSINESS_RULES = Path(__file__).with_name("schemathesis.toml").read_text()
# No article is named: those can be deleted, so it has to use the ones that it lists and makes.
ROWS = {
    "actions": "to_do",
    "attachments": "attachment",
    "customers": "customer",
    "inquiries": "inquiry",
    "messages": "reply",
    "orders": "order",
    "products": "product",
    "proposals": "card",
    "runs": "run",
    "tickets": "ticket",
}


@pytest.fixture
def address():
    server = create_server(get_wsgi_application(), host="127.0.0.1", port=0, threads=1)
    threading.Thread(target=server.run, daemon=True).start()
    yield f"http://127.0.0.1:{server.effective_port}"
    server.task_dispatcher.shutdown()
    server.trigger.pull_trigger(server.close)


def real_ids(made):
    """As schemathesis.toml, or nearly every call to one row would end in 404."""
    paths = {f"{kind}/[{{]id[}}]": f'"path.id" = {made[row].pk}' for kind, row in ROWS.items()}
    paths["customers/[{]id[}]"] += f', "path.contact" = {made["phone"].pk}'
    paths["tickets/[{]id[}]"] += f', "path.inquiry" = {made["inquiry"].pk}'
    paths["tools/[{]name[}]"] = '"path.name" = "find_orders"'
    return "\n".join(
        f'[[operations]]\ninclude-path-regex = "/{path}/"\nparameters = {{ {values} }}'
        for path, values in paths.items()
    )


def test_generated_calls_find_no_server_error_and_no_mismatch(desk, address, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(BUSINESS_RULES + real_ids(rows.make(desk)))
    key = keys.issue(None, desk.admin.user, can_approve=True)
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{address}/api/v1/schema/"]
    command += ["--header", f"Authorization: Bearer {key}", "--no-shrink"]
    command += ["--checks", "all"]
    command += shlex.split(os.environ.get("SCHEMATHESIS", QUICK))

    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    print(run.stdout, run.stderr)
    assert run.returncode == 0
    assert desk.audited("customer.renamed")  # It got past the key, to a real row.
    assert Order.objects.filter(number="1001").exists()  # And the document's example works.
