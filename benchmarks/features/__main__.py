"""Every page, API call, command and MCP tool, on a small desk and on a large one."""

import argparse
import statistics
from contextlib import suppress

from benchmarks.inprocess import open_desk
from benchmarks.timing import print_head, print_row
from tests.support.model import ScriptedModel

SLOWEST = 25


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.features", description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD", help="Only names with one of these.")
    parser.add_argument("--all", action="store_true", help=f"Not only the slowest {SLOWEST}.")
    options = parser.parse_args()
    scene = open_scene()
    small = measure(scene, options.words)
    scene.grow()
    large = measure(scene, options.words)
    assert small.keys() == large.keys(), small.keys() ^ large.keys()
    print_summary(small, large)
    print_slowest(small, large, None if options.all else SLOWEST)
    if not options.words:
        print_left_out(scene, large)


def open_scene():
    desk, model = open_desk(), ScriptedModel()
    from django.conf import settings

    from benchmarks.features.desks import Scene

    settings.ALLOWED_HOSTS.append("testserver")
    settings.MODEL, settings.MODEL_BASE_URL = "scripted", model.url
    return Scene(desk, model)


def cases(scene):
    from benchmarks.features import calling, changing, reading

    yield from reading.cases(scene)
    yield from changing.on_pages(scene)
    yield from changing.through_the_api(scene)
    yield from changing.by_the_assistant(scene)
    yield from calling.over_mcp(scene)
    yield from calling.as_commands(scene)


def measure(scene, words):
    from benchmarks.features.case import NotTimed

    found = {}
    for case in cases(scene):
        if not words or any(word in case.name for word in words):
            with suppress(NotTimed):
                found[case.interface, case.name, case.url_name] = case.measure(scene.desk)
    return found


def print_summary(small, large):
    print_head("Interface", "Timed", "Median, small, ms", "Median, large, ms", "Large over 100 ms")
    for interface in dict.fromkeys(key[0] for key in large):
        times = [
            [f.ms for key, f in each.items() if key[0] == interface] for each in (small, large)
        ]
        medians = (f"{statistics.median(each):.1f}" for each in times)
        print_row([interface, len(times[1]), *medians, sum(ms > 100 for ms in times[1])])


def print_slowest(small, large, most):
    print_head("Interface", "What", "Small, ms", "Large, ms", "Queries", "Large, kB")
    for key in sorted(large, key=large.get, reverse=True)[:most]:
        less, more = small[key], large[key]
        queries = f"{less.queries}, {more.queries}"
        print_row([*key[:2], round(less.ms), round(more.ms), queries, more.kilobytes])


def print_left_out(scene, timed):
    from benchmarks.features import calling, reading

    urls = {case.url_name for case in reading.cases(scene)} - {url for *_names, url in timed}
    others = set(calling.offered(scene)) - {name for _interface, name, _url in timed}
    print(f"\nURLs left out, which show no page on a plain GET: {', '.join(sorted(urls))}.")
    print(f"\nTools and commands left out: {', '.join(sorted(others))}.")


if __name__ == "__main__":
    main()
