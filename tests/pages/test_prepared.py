from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

from django.db import connection
from django.db.models import Q

from infrastructure.prepared import listed, prefetch, prepared
from tickets.models import Inquiry, Message


@prepared
def said(since, *inquiries, wanted):
    messages = Message.objects.filter(wanted, inquiry__in=listed(inquiries), created_at__gt=since)
    return messages.select_related("inquiry")


def test_a_prepared_query_answers_as_the_queryset_does(desk):
    ids = [desk.receive(f"100% of {n}", route="none").pk for n in range(3)]
    first = Message.objects.first().created_at

    for since in (first - timedelta(microseconds=1), first):
        for wanted in (Q(), Q(body__startswith="100%"), Q(body="100% of 1"), Q(pk__in=[])):
            for some in ([], ids[:1], ids[2:], ids):
                plain = Message.objects.filter(wanted, inquiry__in=some, created_at__gt=since)
                found = said(since, *some, wanted=wanted)
                assert [(m, m.inquiry) for m in found] == [(m, m.inquiry) for m in plain]
                assert [repr(m.created_at) for m in found] == [repr(m.created_at) for m in plain]


def test_prefetching_gives_each_row_its_own_in_one_query(desk, django_assert_num_queries):
    for words in ("One", "Two", "None"):
        desk.receive(words, route="none")
    Message.objects.filter(body="None").update(inquiry=Inquiry.objects.earliest("pk"))
    inquiries = list(Inquiry.objects.order_by("pk"))

    with django_assert_num_queries(1):
        said = [[m.body for m in each.messages.all()] for each in prefetch(inquiries, "messages")]

    assert said == [["One", "None"], ["Two"], []]


def test_threads_that_share_one_each_get_their_own_rows(desk):
    ids = [desk.receive("Hi", route="none").pk for _ in range(4)] * 10
    since = Message.objects.first().created_at - timedelta(1)

    def read(pk):
        with closing(connection):
            return said.first(since, pk, wanted=Q()).inquiry_id

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(read, ids)) == ids


def test_leaving_a_team_hides_its_inquiries_at_once(desk):
    url = desk.receive("Hi", route="none").inquiry.get_absolute_url()
    desk.agent.sees(url)

    desk.agent.user.teams.clear()

    assert desk.agent.browser.get(url).status_code == 404
