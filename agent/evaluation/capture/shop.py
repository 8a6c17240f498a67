"""A past run's orders and products, in the shapes that a case has them."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from agent.evaluation.capture.stand_ins import StandIns
from agent.whatif.past import Past, PastOrder
from infrastructure.money import rounded
from tickets.models import OrderSource, Product, Variant

Fields = dict[str, Any]


def order(then: PastOrder, began_at: datetime, email: str, hide: StandIns) -> Fields:
    """It is the writer's own, even if staff had linked it, since a case has no links."""
    row = then.order

    def money(amount: Decimal | None) -> str | None:
        return None if amount is None else str(rounded(amount, row.currency))

    def day(moment: datetime | None) -> str | None:
        return _day((began_at.date() - moment.date()).days) if moment else None

    lines = [
        _given(
            sku=line.sku,
            name=hide.text(line.name)[:255],
            quantity=line.quantity,
            unit_price=money(line.unit_price),
            total=money(line.total),
        )
        for line in then.lines
    ]
    parcels = [
        _given(
            carrier=parcel.carrier,
            tracking_number=parcel.tracking_number and hide.reference(parcel.tracking_number),
            url=parcel.url and hide.link(parcel.url),
            status=hide.text(parcel.status)[:50],
            expected_at=day(parcel.expected_at),
            contents=hide.text(parcel.contents)[:1000],
        )
        for parcel in then.shipments
    ]
    sums = ("discount", "tax", "shipping", "refunded")
    return _given(
        number=hide.reference(row.number),
        customer_email=email,
        source=OrderSource.MANUAL if row.source_id == OrderSource.MANUAL else None,
        status=row.status,
        currency=row.currency,
        total=money(row.total),
        paid=money(row.paid if row.paid != row.total else None),
        **{name: money(getattr(row, name) or None) for name in sums},
        chargeback=row.has_chargeback or None,
        **{name: day(getattr(row, name)) for name in ("placed_at", "shipped_at", "delivered_at")},
        shipping_address=hide.text(row.address_text)[:1000],
        lines=lines,
        shipments=parcels,
    )


def products(past: Past, hide: StandIns) -> list[Fields]:
    variants = past.rows("variants", Variant)
    return [
        {
            "code": product.code,
            "name": hide.text(product.name),
            "currency": product.currency,
            "variants": [
                _given(
                    sku=variant.sku,
                    options=variant.options,
                    price=str(rounded(variant.price, product.currency)),
                    stock=variant.stock,
                )
                for variant in variants
                if variant.product_id == product.pk
            ],
        }
        for product in past.rows("products", Product)
    ]


def _day(ago: int) -> str:
    days = f"{abs(ago)} day{'s' if abs(ago) > 1 else ''}"
    return "today" if not ago else f"{days} ago" if ago > 0 else f"in {days}"


def _given(**fields: Any) -> Fields:
    return {name: value for name, value in fields.items() if value not in (None, "", [], {})}
