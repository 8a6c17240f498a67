"""For each kind of record: how to tell what a batch would change, and how to change it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from accounts.models import User
from infrastructure.refusals import Refusal
from tickets.imports import articles, customers, products
from tickets.imports.sheets.layouts import Facts
from tickets.imports.sheets.results import Kind
from tickets.orders import facts
from tickets.outcomes import Outcome

Outcomes = Sequence[Outcome | Refusal]


@dataclass(frozen=True)
class Importer:
    foresee: Callable[[Sequence[Facts]], Outcomes]
    apply: Callable[[User | None, Sequence[Facts], datetime], Outcomes]
    batch_size: int
    """Of records and their parts: about as many as are written in a tenth of a second."""
    parts: str = ""

    def size_of(self, record: Facts) -> int:
        return 1 + len(record.get(self.parts, ()))


IMPORTERS: dict[str, Importer] = {
    Kind.ORDERS: Importer(facts.foresee, facts.record_history, 1500, "lines"),
    Kind.CUSTOMERS: Importer(customers.foresee, customers.apply, 1000, "contacts"),
    Kind.PRODUCTS: Importer(products.foresee, products.apply, 100, "variants"),
    Kind.ARTICLES: Importer(articles.foresee, articles.apply, 10),
}
