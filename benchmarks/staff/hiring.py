"""For `countersign shell`. Prints each person's session, their page, and some open inquiries."""

import json

from django.conf import settings
from django.db import transaction
from django.test import Client
from django.urls import reverse

from accounts import people
from accounts.models import Role
from tickets.inquiries import conversation

PLACES = (
    [("agent", "inbox")] * 40 + [("agent", "inquiry")] * 45 + [("supervisor", "approvals")] * 15
)

staff, inquiries = [], []
with transaction.atomic():
    for number, (role, page) in enumerate(PLACES):
        user = people.create(None, f"staff{number}@shop.example", Role.objects.get(key=role))
        client = Client()
        client.force_login(user)
        cookie = client.cookies[settings.SESSION_COOKIE_NAME].OutputString(attrs=[])
        staff.append({"cookie": cookie, "page": None if page == "inquiry" else reverse(page)})
    for number in range(60):
        sender, words = f"visitor{number}@example.org", "Do you have the kettle in green?"
        inquiry = conversation.start(None, address=sender, body=words, channel="api", route="none")
        inquiries.append(inquiry.get_absolute_url())
print(json.dumps({"staff": staff, "inquiries": inquiries}))
