import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from accounts.models import Role, ToolRight
from agent.models import CustomTool

SECRET = "s3cr3t/t0ken"
CREDIT = {"email": "string", "amount": "string", "reason": "string"}


def schema(**types):
    properties = {name: {"type": kind} for name, kind in types.items()}
    return json.dumps({"type": "object", "properties": properties})


class Backend(ThreadingHTTPServer):
    """Keeps each request, and gives `answer`. With no `status` it hangs up instead."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.status, self.answer = [], 200, {"reference": "CR-1", "points": 4200}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        self.server.requests.append(
            SimpleNamespace(path=self.path, headers=self.headers, body=body)
        )
        if self.server.status:
            self.send_response(self.server.status)
            self.end_headers()
            self.wfile.write(json.dumps(self.server.answer).encode())

    do_GET = do_POST = answer  # noqa: N815

    def log_message(self, *arguments):
        pass


class Tools:
    """Describes tools on the admin's page."""

    def __init__(self, desk, backend):
        self.desk, self.backend = desk, backend

    def post(self, url="/settings/tools/new/http/", /, **fields):
        points = {
            "name": "points",
            "label": "Look up loyalty points",
            "description": "The customer's balance.",
            "schema": schema(email="string"),
            "tier": "read",
            "scope": "customer",
            "bound_argument": "email",
            "method": "GET",
            "url": self.backend.url + "/points/{email}",
            "secrets": f"Authorization: Bearer {SECRET}",
            "seconds": 30,
            "is_on": "on",
        }
        return self.desk.admin.clicks(url, points | fields)

    def add(self, kind="http", *, rights=True, **fields):
        response = self.post(f"/settings/tools/new/{kind}/", **fields)
        assert response.status_code == 302, response.context["form"].errors
        row = CustomTool.objects.latest("pk")
        for role in Role.objects.all() if rights else []:
            ToolRight.objects.create(role=role, tool=row.name, can_ask=True, can_approve=True)
        return row

    def for_staff(self, **fields):
        return self.add(**{"scope": "staff", "bound_argument": ""} | fields)

    def credit(self, **fields):
        terms = {
            "name": "credit",
            "label": "Give credit",
            "schema": schema(**CREDIT),
            "tier": "business",
            "method": "POST",
            "url": self.backend.url + "/credits",
            "amount_argument": "amount",
            "currency": "USD",
            "preview": "Credit {amount}",
        }
        if fields.get("scope", "customer") != "customer":
            terms["payee_argument"] = "email"
        return self.add(**terms | fields)


@pytest.fixture
def backend():
    with Backend() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def tools(desk, backend):
    return Tools(desk, backend)
