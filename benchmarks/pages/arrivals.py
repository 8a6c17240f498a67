"""Times the API's pages, and new inquiries by API and by mail with the same input as the peer."""

import statistics
import time
import uuid
from email.message import EmailMessage
from functools import partial
from itertools import cycle

from django.test import Client

from accounts import keys
from accounts.models import Team, User
from benchmarks.pages.history import AGENT, SUPERVISOR
from benchmarks.pages.turns import take_turn
from benchmarks.pages.visits import REPEATS
from infrastructure.api.lists import PAGE
from tickets.mail import intake
from tickets.mail.intake.filing import AN_HOUR_FROM_ONE_SENDER
from tickets.models import Inquiry, Mailbox
from tickets.search import index

MAILBOX = "help@example.com"


def time_all(repeats):
    """What arrives is deleted afterwards, so that a kept history is the same for each run."""
    arrived = Inquiry.objects.filter(pk__gt=Inquiry.objects.latest("pk").pk)
    Mailbox.objects.all().only("pk").delete()  # A kept one has secrets under another run's key.
    Mailbox.objects.create(address=MAILBOX, team=Team.objects.first())
    results = {}
    for name, prepare in [("API create", _by_api), ("receive one mail", _by_mail)]:
        results[name] = {"compares_with": name, "requests": 1}
        for viewer, email in [("agent", AGENT), ("supervisor", SUPERVISOR)]:
            # Past the cap on one sender, a mail would start no run.
            many = range(repeats // AN_HOUR_FROM_ONE_SENDER + 1)
            senders = [f"{uuid.uuid4().hex}@example.org" for _each in many]
            results[name][viewer] = _median(prepare(cycle(senders), email), repeats)
            done = arrived.filter(address__in=senders, runs__status="queued")
            assert index.matching(done, "parcel").count() == repeats + 1, name
    arrived.delete()
    return results


def time_lists():
    results = {
        f"API list, {which} page": {"compares_with": None, "requests": 1}
        for which in ("first", "last")
    }
    for viewer, email in [("agent", AGENT), ("supervisor", SUPERVISOR)]:
        client, oldest = _client(email), Inquiry.objects.visible_to(User.objects.get(email=email))
        # What `next` would hold after a walk to the oldest full page.
        position = oldest.order_by("pk").values_list("pk", flat=True)[PAGE]
        last = {"cursor": position}
        for name, query in zip(results, ({}, last), strict=True):
            get = partial(client.get, "/api/v1/inquiries/", query)
            page = get().json()
            assert (len(page["results"]), page["next"] is None) == (PAGE, query is last), name
            results[name][viewer] = _median(get)
    return results


def _median(work, repeats=REPEATS):
    times = []
    for _repeat in range(repeats + 1):
        take_turn()
        began = time.perf_counter()
        work()
        times.append((time.perf_counter() - began) * 1000)
    return statistics.median(times[1:])


def _client(email):
    key = keys.issue(None, User.objects.get(email=email), can_approve=False)
    return Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {key}"})


def _by_api(senders, email):
    client = _client(email)
    bodies = ({"customer_email": each, "subject": "Parcel", "body": "Late"} for each in senders)
    return lambda: client.post("/api/v1/inquiries/", next(bodies), "application/json")


def _by_mail(senders, _email):
    def receive():
        """Writing the mail and looking up the mailbox are timed too, as they are for the peer."""
        mail = EmailMessage()
        mail["From"], mail["To"], mail["Subject"] = next(senders), MAILBOX, "Parcel"
        mail["Message-ID"] = f"<{uuid.uuid4()}@example.org>"
        mail.set_content("My parcel never arrived.")
        intake.receive(mail.as_bytes(), None)  # It is found by its address.

    return receive
