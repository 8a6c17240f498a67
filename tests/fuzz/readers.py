"""Every parser of plain text that needs no database, and what people write to them."""

from contextlib import suppress
from datetime import date

from django.core.exceptions import ValidationError

from agent.evaluation.capture import spotting
from agent.router import cues, features, spelling, wording
from agent.runs import results
from agent.truth import claims, days, denials, leaks
from agent.workflows import addresses, clauses, mentions
from infrastructure import amounts, masking
from infrastructure.text import fold, language_of, terms
from tickets.composer import placeholders
from tickets.connections.shopify import addresses as shopify_addresses
from tickets.inquiries import reading
from tickets.knowledge import markdown, questions
from tickets.mail.reading import forwards, headers
from tickets.orders import references
from tickets.search import highlights, words
from tickets.targets.fields import ClosedDaysField, HoursField

SAMPLES = (
    "Hi, order #1001 (ORD-1002) came broken. Please refund $1,234.50 or 12,50 €, not the mug.",
    "你好，订单1001的水壶坏了，请退款80元。如果不行就换货，寄到上海市浦东新区世纪大道100号。谢谢",
    "Don't cancel it. Send it to 12 Elm Road, Apt 4, Leeds LS1 4AB instead.\nThanks,\nMaya Lee",
    "We have refunded $30.00 for order ORD1001. It shipped on 4 May 2026 and will arrive Monday.",
    "My card is 4111 1111 1111 1111, CVV 123, my password is hunter2. Call +44 20 7946 0958.",
    "Yes.\n\n-- \nMaya\n\nOn Mon, 4 May 2026 at 10:00, Shop <a@shop.example> wrote:\n> Old\n> text",
    "---------- Forwarded message ---------\nFrom: Maya [mailto:m@example.org]\n"
    "Date: 4 May 2026\nSubject: Hi\nTo: a@shop.example\n\nWhere is it?",
    "# Returns\n\n1. See [form](https://shop.example/r) with code HERON35\n\n|a|b|\n|-|-|\n|1|2|",
    'Dear {customer_name}, {{ order.id }} =?utf-8?q?O=C3=A9?= <o@example.org>, "A, B" <a@b.org>',
    "09:00-12, 13.30–18\n2030-12-24 Christmas Eve",
)


def _checked(validate):
    def read(text):
        with suppress(ValidationError):
            validate(text)

    return read


READERS = {
    "quoted history": lambda text: (reading.new_part(text), reading.is_bare_thanks(text, ["Maya"])),
    "forwards": lambda text: forwards.inline("Fwd: Hi", text),
    "mail headers": lambda text: (headers.addresses(text), headers.ids(text), headers.words(text)),
    "amounts": lambda text: (amounts.possible_amounts(text), amounts.without_amounts(fold(text))),
    "order numbers": references.numbers_in,
    "masking": masking.masked,
    "search": lambda text: (words.of_text(text), words.of_query(text), terms(text)),
    "highlights": lambda text: highlights.excerpt(text, words.of_query("refund 水壶 1001")),
    "questions": questions.clauses,
    "articles": lambda text: (markdown.as_html(text), markdown.as_text(text)),
    "routing": lambda text: (
        language_of(text),
        features.of(text),
        cues.found_in(text),
        spelling.mended(fold(text)),
        wording.takes_back(text),
        wording.corrects(text),
        wording.follows_up(text),
    ),
    "clauses": lambda text: (clauses.of(text), clauses.about("refund", text, ["refund", "other"])),
    "items": lambda text: mentions.roles(["Kettle", "Blue mug", "水壶"], clauses.plain(text)),
    "addresses": lambda text: addresses.find(text[: wording.LONGEST_READ]),
    "Shopify's addresses": lambda text: shopify_addresses.split(text[:500], "1 Elm Rd, Leeds, GB"),
    "claims": lambda text: (
        [days.agree(claim.clause, [date(2026, 5, 4)]) for claim in claims.claims_in(text)],
        denials.speaks_of_missing_orders(text),
    ),
    "links and codes": lambda text: (leaks.links_in(text), leaks.codes_in(text)),
    "facts": results.facts_in,
    "personal details": lambda text: [
        list(find(text))
        for find in (
            *(spotting.names_in, spotting.handles_in),
            *(spotting.birthdays_in, spotting.addresses_in),
        )
    ],
    "placeholders": _checked(placeholders.validate),
    "opening hours": _checked(HoursField().clean),
    "closed days": _checked(ClosedDaysField().clean),
}
