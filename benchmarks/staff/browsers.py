"""Open pages, polling as htmx and static/desk.js do. A process of its own, kept light.

It reads what hiring.py printed, says "ready", and reports when its input is closed.
"""

import asyncio
import json
import random
import re
import sys
import time
from html import unescape

SECONDS_ON_A_PAGE, SECONDS_TO_ARRIVE = (15, 45), 6
POLLING = re.compile(r'<[^<>]*hx-trigger="[^"]*every (\d+)s[^<>]*>')
ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
INQUIRY = re.compile(r'href="(/inquiries/\d+/(?:\?[^"]*)?)"')

made, gaps = [], []


class Browser:
    def __init__(self, port, cookie):
        self.port, self.cookies, self.idle = port, [cookie, "zone=Europe/Paris"], []

    async def request(self, method, path, headers):
        began = time.perf_counter()
        if self.idle:
            reader, writer = self.idle.pop()
        else:
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        headers = {"Host": f"127.0.0.1:{self.port}", "Cookie": "; ".join(self.cookies), **headers}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        writer.write(f"{method} {path} HTTP/1.1\r\n{lines}\r\n".encode())
        first, *rest = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        status, got = int(first.split()[1]), dict(line.partition(": ")[::2] for line in rest)
        body = await reader.readexactly(int(got.get("Content-Length", 0)))
        made.append((began, path, status, (time.perf_counter() - began) * 1000))
        assert status in (200, 204), (path, status)
        assert "Hx-Redirect" not in got, f"{path} asks to sign in"
        if "Set-Cookie" in got:
            self.cookies[2:] = [got["Set-Cookie"].partition(";")[0].strip()]
        if got.get("Connection") == "close":
            writer.close()
        else:
            self.idle.append((reader, writer))
        return status, got, body

    async def poll(self, seconds, region, headers, until):
        method = "POST" if "hx-post" in region else "GET"
        path = unescape(region[f"hx-{method.lower()}"])
        headers = headers | {"X-Stamp": region.get("data-stamp", ""), "X-Pulse": ""}
        due = asked = time.monotonic()
        resting = 0
        while (due := max(due + seconds, time.monotonic())) < until:
            await asyncio.sleep(due - time.monotonic())
            if resting:
                resting -= 1
                continue
            gaps.append((time.perf_counter(), due - asked))
            asked = due
            status, got, _body = await self.request(method, path, headers)
            headers["X-Pulse"], resting = got.get("X-Pulse", ""), int(got.get("X-Rest", 0))
            if status == 200:
                headers["X-Stamp"] = got["X-Stamp"]

    async def stay_on(self, path, seconds, inquiries):
        _status, _got, body = await self.request("GET", path, {})
        page, until = body.decode(), time.monotonic() + seconds
        inquiries[:] = [*inquiries, *map(unescape, INQUIRY.findall(page))][-500:]
        headers = {
            "HX-Request": "true",
            "HX-Current-URL": f"http://127.0.0.1:{self.port}{path}",
            "X-CSRFToken": re.search(r'"X-CSRFToken": "(\w+)"', page)[1],
        }
        regions = [(int(tag[1]), dict(ATTRIBUTE.findall(tag[0]))) for tag in POLLING.finditer(page)]
        assert len(regions) >= 2, f"{path} does not poll"
        polls = (self.poll(*region, headers, until) for region in regions)
        await asyncio.gather(asyncio.sleep(seconds), *polls)


async def work(browser, page, inquiries, chance):
    """Those who read inquiries go on to another, and the rest open their list again."""
    await asyncio.sleep(chance.uniform(0, SECONDS_TO_ARRIVE))
    seconds = chance.uniform(SECONDS_TO_ARRIVE, SECONDS_ON_A_PAGE[1])
    while True:
        await browser.stay_on(page or chance.choice(inquiries), seconds, inquiries)
        seconds = chance.uniform(*SECONDS_ON_A_PAGE)


async def main(port):
    desk = json.loads(sys.stdin.readline())
    async with asyncio.TaskGroup() as group:
        everyone = [
            group.create_task(
                work(Browser(port, each["cookie"]), each["page"], desk["inquiries"], chance)
            )
            for each, chance in zip(desk["staff"], map(random.Random, range(1000)), strict=False)
        ]
        await asyncio.sleep(SECONDS_TO_ARRIVE + 4)  # Until each region has polled once.
        print("ready", flush=True)
        began = time.perf_counter()
        await asyncio.to_thread(sys.stdin.read)
        ended = time.perf_counter()
        await asyncio.sleep(3)  # So that the slowest of the last requests are counted.
        for person in everyone:
            person.cancel()
    report = {
        "made": [request for at, *request in made if began <= at <= ended],
        "seconds": ended - began,
        "longest_gap": max(gap for at, gap in gaps if began <= at <= ended),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1])))
