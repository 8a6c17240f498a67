"""Every URL of tests/access/rules.toml that answers a GET."""

from django.test import Client
from django.urls import resolve

from benchmarks.features.case import Case, NotTimed
from tests.access.test_every_url import stated
from tickets.models import Connection

QUERIES = {
    **dict.fromkeys(["search", "choose_inquiries"], "q=broken"),
    **dict.fromkeys(["to_dos", "live_to_dos"], "all"),
    "known_customers": "q=maya",
}
SHOWS = {
    "approvals live_approvals card live_card inbox live_inbox live_queue": "broken",
    "inquiry live_sidebar customer live_customer orders order order-list order-detail": "ORD",
    "live_thread inquiry-detail message-list": "One moment|kitchen table",
    "search": "<mark>",
    "to_dos live_to_dos proposal-list action-list": "[Rr]efund",
    "customers customer-list known_customers": "example.org",
    "products product-list": "Urn",
    "tickets live_tickets ticket-list": "Outage|Fault",
}


def cases(scene):
    """Only an answer of 200 counts, which is neither a refusal nor the way to another page."""
    scene.connection.save()
    ids = {name: row.pk for name, row in scene.rows.items()}
    shows = {name: words for names, words in SHOWS.items() for name in names.split()}
    for rule, methods, path in stated(ids):
        match, is_api = resolve(path), path.startswith("/api/")
        name = match.view_name if match.url_name else path
        person = scene.desk.agent if rule == "owner" else scene.desk.admin
        if "GET" in methods:
            client = person.api() if is_api else Client() if rule == "anyone" else person.browser
            url = f"{path}?{QUERIES.get(name, '')}"
            arguments = " ".join(each for each in match.kwargs if each != "format")
            yield Case(
                "API" if is_api else "page",
                f"GET {name}" + (f" ({arguments})" if arguments else ""),
                lambda client=client, url=url: _fetched(client, url),
                shows.get(name, ""),
                url_name=name,
            )
    Connection.objects.all().delete()


def _fetched(client, url):
    response = client.get(url)
    if response.status_code != 200:
        raise NotTimed(response.status_code)
    return b"".join(response).decode(errors="replace")
