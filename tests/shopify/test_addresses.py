import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.shopify.steps import approved, fetched, later
from tests.shopify.store import HOME
from tickets.connections.shopify.addresses import split

NEW = "9 Elm Road, Portland, OR 97201"
FIELDS = ("address1", "address2", "city", "provinceCode", "zip")


def move(desk, theirs, address=NEW):
    return approved(desk, "change_address", theirs, address=address)


def test_the_recipient_is_kept_and_nothing_of_the_old_place(desk, shopify):
    theirs = shopify.add(shipped=False)
    assert move(desk, theirs).status == "done"
    assert theirs["shippingAddress"]["phone"] == HOME["phone"]
    assert fetched(theirs).address_text == "Maya Chen, 9 Elm Road, Portland, OR, 97201, US"


@pytest.mark.parametrize(("fault", "status"), [("drop", "done"), ("lose", "failed")])
def test_an_unanswered_change_is_looked_up(desk, shopify, fault, status):
    shopify.faults["Readdress"].append(fault)
    action = move(desk, shopify.add(shipped=False))
    assert (later(desk, action, minutes=10), shopify.times_asked("Readdress")) == (status, 1)


def test_an_address_that_cannot_be_split_is_a_to_do(desk, shopify):
    action = move(desk, shopify.add(shipped=False), "The blue house behind 9 Elm Road")
    assert (action.status, shopify.times_asked("Readdress")) == ("awaiting_person", 0)


@pytest.mark.parametrize(
    ("country", "text", "fields"),
    [
        ("US", "9 Elm Rd, Apt B, New York ny 10001, USA.", "9 Elm Rd|Apt B|New York|NY|10001"),
        ("US", "Maya Chen, 9 Elm Rd, Salem, OR, 97301, US", "9 Elm Rd||Salem|OR|97301"),
        ("CA", "5 Rue Roy, Montréal, QC h2w 1l9", "5 Rue Roy||Montréal|QC|H2W 1L9"),
        ("AU", "1 Bay St, Port Melbourne VIC 3207", "1 Bay St||Port Melbourne|VIC|3207"),
        ("GB", "Flat 2, 8 High St, Leeds, LS1 4AP", "Flat 2|8 High St|Leeds||LS1 4AP"),
        ("DE", "Hauptstraße 5, 10115 Berlin, Deutschland", "Hauptstraße 5||Berlin||10115"),
        ("US", "Lee Park, 9 Elm Rd, Salem, OR 97301", None),
        ("US", "9 Elm Rd, Salem, 97301", None),
        ("US", "9 Elm Rd Salem OR 97301", None),
        ("US", "9 Elm Rd, Salem, OR 97301, phone 555 0100", None),
        ("US", "5 Rue Roy, Montréal, QC H2W 1L9", None),
        ("GB", "8 High St, Otley, West Yorkshire, LS21 1AA", None),
        ("DE", "5 Rue Roy, 75001 Paris, France", None),
        ("DE", "5 Rue Roy, 75001 Paris France", None),
        ("JP", "1-1 Chiyoda, Tokyo 100-8111", None),
    ],
)
def test_an_address_is_split_only_where_that_takes_no_guess(country, text, fields):
    place = split(text, f"Maya Chen, 1 Old Street, {country}")
    assert (place and "|".join(place[name] for name in FIELDS)) == fields


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["9 Elm Rd", "Apt B", "Salem", "c/o Lee", "OR"]), max_size=4))
def test_no_word_of_an_address_is_lost(parts):
    text = ", ".join(["1 Bay St", *parts, "OR 97301"])
    if place := split(text, "Maya Chen, US"):
        assert " ".join(place[name] for name in FIELDS).split() == text.replace(",", "").split()
