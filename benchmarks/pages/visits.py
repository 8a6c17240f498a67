"""Times pages through Django's test client, each with all that it fetches as it loads."""

import itertools
import random
import re
import statistics
import time
from html.parser import HTMLParser
from urllib.parse import urlencode, urljoin

import corpus
from django.db.models import Max, Min
from django.test import Client
from django.urls import reverse

from accounts.models import User
from agent.models import Recount
from benchmarks.pages.history import AGENT, LEAD, SUPERVISOR
from benchmarks.pages.loading import summarise
from benchmarks.pages.turns import take_turn
from tickets.models import Inquiry

REPEATS = 15
JUST_CHANGED = 50
"""Conversations that the summaries have yet to catch up with: ten seconds of a very busy desk."""
QUEUES = ("mine", "unassigned", "waiting", "overdue", "closed")
FIRST_WORDS = re.compile(r"(?:^|,)\s*(\w+)")


class Fragments(HTMLParser):
    """The requests that htmx makes without being asked, and not on a timer."""

    def __init__(self, html):
        super().__init__()
        self.found, self.folds = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        named = dict(attrs)
        if tag == "details":
            self.folds.append("open" not in named)
        # What is folded away does not come into view until someone unfolds it.
        at_once = {"load"} if any(self.folds) else {"load", "revealed", "intersect"}
        if at_once.intersection(FIRST_WORDS.findall(named.get("hx-trigger") or "")):
            self.found += [
                (verb, named[f"hx-{verb}"]) for verb in ("get", "post") if f"hx-{verb}" in named
            ]

    def handle_endtag(self, tag):
        if tag == "details":
            self.folds.pop()


class Browser:
    def __init__(self, email):
        self.user, self.client = User.objects.get(email=email), Client(SERVER_NAME="localhost")
        self.client.force_login(self.user)

    def open(self, url, expecting):
        """The milliseconds of each request. They go one after another, and parsing is left out."""
        take_turn()
        waiting, times, page = [("get", url)], [], ""
        for verb, address in waiting:
            headers = (
                {"HX-Request": "true", "HX-Current-URL": f"http://localhost{url}"} if times else {}
            )
            began = time.perf_counter()
            response = getattr(self.client, verb)(urljoin(url, address), headers=headers)
            times.append((time.perf_counter() - began) * 1000)
            assert response.status_code in (200, 204), (address, response.status_code)
            waiting += Fragments(response.text).found
            page += response.text
        assert expecting in page, f"{url} does not show {expecting}"
        return times

    def time(self, urls, expecting):
        """The median after one to warm up, as for the peer. Conversations are all different."""
        visits = [self.open(url, expecting) for url in itertools.islice(urls, REPEATS + 1)][1:]
        return statistics.median(map(sum, visits)), max(map(len, visits))


def time_all():
    results = {}
    for viewer, reader, overseer in [
        ("agent", AGENT, LEAD),
        ("supervisor", SUPERVISOR, SUPERVISOR),
    ]:
        for name, compares_with, browser, urls, expecting in _pages(
            Browser(reader), Browser(overseer)
        ):
            ms, requests = browser.time(urls, expecting)
            result = results.setdefault(name, {"compares_with": compares_with, "requests": 0})
            result |= {viewer: ms, "requests": max(requests, result["requests"])}
    return results


def _pages(reader, overseer):
    def always(name, **query):
        return itertools.repeat(f"{reverse(name)}?{urlencode(query)}")

    a_row = 'href="/inquiries/'
    yield "open list", "open list", reader, always("inbox", queue="open"), a_row
    for queue in QUEUES:
        yield f"queue: {queue}", "open list", reader, always("inbox", queue=queue), a_row
    yield "the inbox's poll", None, reader, always("live_inbox", queue="open"), a_row
    yield "the navigation's poll", None, reader, always("approval_count"), ""
    visible = Inquiry.objects.visible_to(reader.user).order_by("pk").values_list("pk", flat=True)
    some = random.Random(5).sample(list(visible), REPEATS + 1)
    urls = (reverse("inquiry", args=[pk]) for pk in some)
    yield "one conversation", "one conversation", reader, urls, "@example.org"
    for word in corpus.SEARCHES:
        name = f"search {word}"
        yield name, name, reader, always("search", q=word), "<mark>"
    span = Inquiry.objects.aggregate(first=Min("created_at"), last=Max("last_message_at"))
    period = {name: moment.date() for name, moment in span.items()}
    count = f"{Inquiry.objects.visible_to(overseer.user).count():,}"
    dashboard = (overseer, always("reports", **period), f">{count}<")
    summarise()
    yield "dashboard", "dashboard", *dashboard
    changed = random.Random(6).sample(list(visible), JUST_CHANGED)
    Recount.objects.bulk_create(Recount(inquiry=pk) for pk in changed)
    yield f"dashboard, {JUST_CHANGED} just changed", "dashboard", *dashboard
    summarise()
    yield "inquiries report", None, overseer, always("inquiry_reports", **period), f">{count}<"
    yield "times report", None, overseer, always("time_reports", **period), " min<"
    yield "approvals report", None, overseer, always("approval_reports", **period), "staff"
    yield "assistant report", None, overseer, always("assistant_reports", **period), "silent"
    yield "workflow or loop", None, overseer, always("path_reports", **period), "→"
    yield "refund register", None, overseer, always("refund_register", **period), "Damaged"
