"""Runs the peer's script with more repeats of its two shortest rows. `__main__` starts it."""

import sys

sys.dont_write_bytecode = True
sys.path[0], arrivals = sys.argv.pop(1), int(sys.argv.pop(1))

import helpdesk_peer  # noqa: E402

report = helpdesk_peer.report


def report_more(name, work, **options):
    is_short = name in ("API create", "receive one mail")
    report(name, work, **({"repeats": arrivals} if is_short else options))


helpdesk_peer.report = report_more
helpdesk_peer.main()
