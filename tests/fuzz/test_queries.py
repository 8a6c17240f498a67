"""Search words, filters and cursors, as a query string brings them."""

from hypothesis import strategies as st

from tests.fuzz.inputs import PIECES, damaged, fuzz

PAGES = ["/inbox/", "/search/", "/customers/", "/tickets/", "/orders/", "/approvals/", "/audit/"]
CALLS = [f"/api/v1/{name}/" for name in ("inquiries", "orders", "customers", "tickets", "runs")]
NAMES = ["q", "search", "after", "before", "cursor", "page", "limit", "number", "inquiry", "team"]
NAMES += ["owner", "since", "updated_since", "status"]
TYPICAL = ['kettle "ORD1001" OR NEAR(a*) 水壶', "1777888800000000-1", "b1", "2026-05-04T10:00:00Z"]


def test_no_query_breaks_a_list(desk):
    desk.asks_for_refund(desk.order())
    callers = dict.fromkeys(PAGES, desk.admin.browser) | dict.fromkeys(CALLS, desk.admin.api())
    values = damaged(*TYPICAL) | PIECES | st.just("a\0")

    @fuzz(st.sampled_from(list(callers)), st.sampled_from(NAMES), values, share=0.5)
    def check(path, name, value):
        assert callers[path].get(path, {name: value}).status_code in (200, 302, 400)

    check()
