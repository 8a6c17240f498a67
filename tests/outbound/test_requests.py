import gzip
import logging
import socket
import ssl
import traceback
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
import pytest

from infrastructure import outbound
from infrastructure.outbound.transports import AsyncTransport
from tests.support.certificates import certify
from tests.support.desk import refused
from tests.support.receiver import Receiver, answer

pytestmark = pytest.mark.usefixtures("names")


@pytest.fixture
def names(monkeypatch):
    """Stands in for DNS: shop.test is on loopback, and no other name exists."""
    asked, real = [], socket.getaddrinfo

    def look_up(host, *arguments, **options):
        if host != "127.0.0.1":
            asked.append(host)
        if host not in ("127.0.0.1", "shop.test"):
            raise socket.gaierror
        return real("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return asked


def get(url, **options):
    return outbound.request("GET", url, **options)


def get_async(url, **options):
    async def fetch():
        async with httpx2.AsyncClient(transport=AsyncTransport(**options)) as client:
            return await client.get(url)

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(anyio.run, fetch).result()


def by_name(receiver):
    return receiver.url.replace("127.0.0.1", "shop.test")


either = pytest.mark.parametrize("fetch", [get, get_async])


def test_arguments_stay_data(receiver):
    receiver.will(answer(422, b'{"no": 1}'))

    reply = outbound.request("POST", f"{receiver.url}/?a=1", params={"b": "&c=#"}, json=["é"])

    [sent] = receiver.received
    assert (sent.path, sent.body.decode()) == ("/?a=1&b=%26c%3D%23", '["é"]')
    assert (reply.status_code, reply.json()) == (422, {"no": 1})


@either
def test_an_unlisted_private_address_is_refused_by_number_and_by_name(receiver, settings, fetch):
    settings.PRIVATE_HOSTS = []
    for url in (receiver.url, by_name(receiver)):
        with refused("private_address"):
            fetch(url)
    assert receiver.received == []


@either
def test_a_name_is_looked_up_once_so_it_cannot_change_after_the_check(receiver, names, fetch):
    fetch(by_name(receiver))

    assert names == ["shop.test"]
    assert receiver.received[0].headers["host"] == f"shop.test:{receiver.server_port}"


def test_a_redirect_to_an_unlisted_address_is_refused(receiver, other_receiver, settings):
    settings.PRIVATE_HOSTS = ["shop.test"]
    receiver.will(answer(302, location=other_receiver.url))

    with refused("private_address"):
        get(by_name(receiver))
    assert (len(receiver.received), other_receiver.received) == (1, [])


def test_headers_follow_a_redirect_only_within_their_origin(receiver, other_receiver):
    receiver.will(answer(301, location="/next"), answer(307, location=other_receiver.url))

    assert get(receiver.url, headers={"X-Token": "hush"}).status_code == 200
    sent = [*receiver.received, *other_receiver.received]
    assert [each.headers.get("x-token") for each in sent] == ["hush", "hush", None]


@pytest.mark.parametrize("status", [302, 303, 307])
def test_a_write_is_never_repeated(receiver, status):
    receiver.will(answer(status, location="/again"))

    assert outbound.request("POST", receiver.url, json={}).status_code == status
    assert len(receiver.received) == 1


def test_redirects_come_to_an_end(receiver):
    receiver.will(*[answer(302, location="/")] * 9)

    assert (get(receiver.url).status_code, len(receiver.received)) == (302, 6)


@either
def test_the_size_is_counted_after_decompression(receiver, fetch):
    receiver.will(*[answer(body=gzip.compress(b"0" * 9000), content_encoding="gzip")] * 2)

    assert fetch(receiver.url, most_bytes=9000).content == b"0" * 9000
    with refused("too_large"):
        fetch(receiver.url, most_bytes=8999)


@either
def test_an_answer_that_is_compressed_twice_is_not_unpacked(receiver, fetch):
    receiver.will(answer(body=gzip.compress(gzip.compress(b"")), content_encoding="gzip, gzip"))

    with refused("connection_lost"):
        fetch(receiver.url)


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_the_deadline_covers_a_slow_drip(receiver, start):
    def drip(handler):
        handler.wfile.write(start)
        for _drop in range(500):
            receiver.has_ended.wait(0.01)
            handler.wfile.write(b"a")

    receiver.will(drip)
    with refused("timed_out"):
        get(receiver.url, seconds=0.4)


def test_a_failure_says_whether_it_may_have_arrived_and_quotes_no_secret(receiver):
    receiver.will(lambda handler: None)
    secret = "hush".upper()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for url, header, kind in [
            (receiver.url, secret, outbound.NoAnswer),
            (receiver.url, f"{secret}\r\nX-More: 1", outbound.NotSent),
            (receiver.url.replace("//", f"//me:{secret}@"), secret, outbound.NotSent),
            (f"http://127.0.0.1:{closed.getsockname()[1]}", secret, outbound.NotSent),
            ("http://nowhere.test", secret, outbound.NotSent),
        ]:
            with pytest.raises(kind) as raised:
                outbound.request("POST", f"{url}/{secret}?key={secret}", headers={"X-Key": header})
            assert secret not in "".join(traceback.format_exception(raised.value))
    assert len(receiver.received) == 1


@either
def test_a_proxy_carries_only_https_and_opens_no_private_address(
    receiver, other_receiver, settings, monkeypatch, fetch
):
    proxy = other_receiver
    for name, value in {"https": proxy.url, "http": proxy.url, "no": ""}.items():
        monkeypatch.setenv(f"{name}_proxy", value)
    proxy.will(answer(403))

    fetch(receiver.url)
    with refused("unreachable"):
        fetch("https://beyond.test/")
    settings.PRIVATE_HOSTS = []
    with refused("private_address"):
        fetch(by_name(receiver).replace("http", "https"))

    assert [(each.method, each.path) for each in proxy.received] == [("CONNECT", "beyond.test:443")]


@either
def test_tls_works_for_a_trusted_certificate_of_the_name_that_was_asked_for(
    fetch, tmp_path, monkeypatch
):
    certificate, key = certify(tmp_path, "shop.test")
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setenv("no_proxy", "*")

    def is_distrusted(url):
        with refused("unreachable") as refusal:
            fetch(url)
        return "is not trusted" in refusal.value.cause

    with Receiver(tls) as receiver:
        receiver.will(answer(200, b"x" * 100_000))
        assert is_distrusted(by_name(receiver))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert is_distrusted(receiver.url)
        assert fetch(by_name(receiver)).content == b"x" * 100_000

    assert len(receiver.received) == 1


@either
def test_a_talkative_log_holds_no_address_or_header(fetch, receiver, caplog):
    receiver.will(answer(set_cookie="s3cr3t"))
    caplog.set_level(logging.DEBUG)

    assert fetch(f"{receiver.url}/s3cr3t").is_success
    assert "s3cr3t" not in caplog.text
