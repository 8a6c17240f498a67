"""Judging an address, with no connection made."""

from ipaddress import IPv6Address, ip_address

import pytest
from django.core.exceptions import ImproperlyConfigured, ValidationError
from hypothesis import given, strategies

from countersign.settings import environment
from infrastructure import outbound
from infrastructure.outbound.addresses import is_listed, is_public

PRIVATE = """0.0.0.0 127.9.9.9 10.1.2.3 172.31.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9
198.18.0.1 203.0.113.5 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 fe80::1 fe80::1%eth0
fd00::1 fec0::1 ff0e::1 2001:db8::1 2001::1 64:ff9b:1::1 ::ffff:127.0.0.1 ::ffff:100.64.0.1"""


def test_only_public_addresses_are_public():
    assert [each for each in PRIVATE.split() if is_public(ip_address(each))] == []
    assert all(is_public(ip_address(each)) for each in ("93.184.216.34", "2606:2800:220:1::1"))


@given(strategies.ip_addresses(v=4))
def test_an_ipv4_address_is_judged_the_same_inside_an_ipv6_one(address):
    six_to_four = IPv6Address(0x2002 << 112 | int(address) << 80)
    for wrapped in (f"::ffff:{address}", f"64:ff9b::{address}", six_to_four):
        assert is_public(ip_address(wrapped)) == is_public(address)


def test_the_operator_lists_names_addresses_and_networks(settings, monkeypatch):
    monkeypatch.setenv("HOSTS", "Ollama, 10.0.0.0/24 ::1")
    settings.PRIVATE_HOSTS = environment.hosts("HOSTS")

    assert all(map(is_listed, ["ollama", "OLLAMA.", "10.0.0.7", "::1"]))
    assert not any(map(is_listed, ["ollama.example", "10.0.1.7", "127.0.0.1"]))


@pytest.mark.parametrize("listed", ["http://ollama", "ollama:11434", "*", "10.0.0.1/8"])
def test_a_list_that_would_not_do_what_it_seems_to_stops_the_desk(monkeypatch, listed):
    monkeypatch.setenv("HOSTS", listed)
    with pytest.raises(ImproperlyConfigured, match="HOSTS takes names"):
        environment.hosts("HOSTS")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("ftp://shop.example/", "Give an address"),
        ("https://shop.example:99999/", "Give an address"),
        ("https://shop.example/a\nb", "Give an address"),
        ("https://me:pass@shop.example/", "Leave the user name"),
        ("http://localhost:8000/", "COUNTERSIGN_PRIVATE_HOSTS"),
        ("http://[::ffff:10.0.0.1]/", "COUNTERSIGN_PRIVATE_HOSTS"),
    ],
)
def test_a_form_says_what_is_wrong_with_a_url(settings, url, cause):
    settings.PRIVATE_HOSTS = []
    with pytest.raises(ValidationError, match=cause):
        outbound.validate_url(url)
