"""The stand-in's orders, and what Shopify's documentation says that each mutation does to them."""

import re
from decimal import Decimal
from itertools import count

from django.utils import timezone

from tests.support.rest import CUSTOMER

HOME = {
    "name": "Maya Chen",
    "firstName": "Maya",
    "lastName": "Chen",
    "phone": "+16135551111",
    "address1": "1 Old Street",
    "address2": "Apt 2",
    "city": "Springfield",
    "provinceCode": "IL",
    "zip": "62701",
    "countryCodeV2": "US",
}
_TERM = r'(email|name):"((?:[^"\\]|\\.)*)"'
_ids = count(1)


def gid(kind):
    return f"gid://shopify/{kind}/{next(_ids)}"


def bag(amount):
    """The shop's own currency is never the customer's here, so that mixing them up shows."""
    return {
        "presentmentMoney": {"amount": str(amount)},
        "shopMoney": {"amount": str(Decimal(amount) * 7)},
    }


def amount_of(transaction):
    return Decimal(transaction["amountSet"]["presentmentMoney"]["amount"])


def line(name="Kettle", price="80.0", quantity=1, discount="0", tax="0"):
    return {
        "id": gid("LineItem"),
        "sku": name.upper(),
        "name": name,
        "quantity": quantity,
        "currentQuantity": quantity,
        "originalUnitPriceSet": bag(price),
        "discountAllocations": [{"allocatedAmountSet": bag(discount)}],
        "taxLines": [{"priceSet": bag(tax)}],
    }


def payment(amount, gateway="shopify_payments", kind="SALE", status="SUCCESS", parent=None):
    return {
        "id": gid("OrderTransaction"),
        "kind": kind,
        "status": status,
        "gateway": gateway,
        "manualPaymentGateway": gateway == "Bank Deposit",
        "amountSet": bag(amount),
        "parentTransaction": parent,
    }


def parcel(shown="DELIVERED", status="SUCCESS", url="https://track.example/1Z9"):
    now = timezone.now().isoformat()
    return {
        "status": status,
        "displayStatus": shown,
        "createdAt": now,
        "deliveredAt": now if shown == "DELIVERED" else None,
        "trackingInfo": [{"company": "UPS", "number": "1Z9", "url": url}],
    }


def paged(rows):
    def page(_info, first, after=None):
        start = int(after or 0)
        more = {"hasNextPage": start + first < len(rows), "endCursor": str(start + first)}
        return {"nodes": rows[start : start + first], "pageInfo": more}

    return page


def problems(*messages):
    return [{"message": message} for message in messages]


class Store:
    def __init__(self):
        self.all, self.jobs, self.mails, self._keys = {}, {}, [], {}
        self.gateways = {}
        """The status that each gateway gives a refund, where that is not success."""
        self.objection = ""
        """Makes every mutation answer with this user error."""

    def add(self, total="80.0", lines=None, payments=None, shipped=True, **fields):
        lines = lines or [line(price=total)]
        payments = [payment(total)] if payments is None else payments
        received = sum(map(amount_of, self._taken(payments)))
        order = {
            "id": gid("Order"),
            "name": f"#{1001 + len(self.all)}",
            "email": CUSTOMER,
            "createdAt": timezone.now().isoformat(),
            "taxesIncluded": False,
            "presentmentCurrencyCode": "USD",
            "displayFinancialStatus": "PAID" if received else "PENDING",
            "displayFulfillmentStatus": "FULFILLED" if shipped else "UNFULFILLED",
            "totalPriceSet": bag(total),
            "totalReceivedSet": bag(received),
            "totalOutstandingSet": bag(Decimal(total) - received),
            "totalShippingPriceSet": bag("0.0"),
            "shippingAddress": dict(HOME),
            "disputes": [],
            "transactions": payments,
            "fulfillments": [parcel()] if shipped else [],
            "refunds": [],
            "lines": lines,
            "lineItems": paged(lines),
        } | fields
        self.all[order["id"]] = order
        return order

    def pay_back(self, order, shares, note=None):
        made = [
            payment(amount, to["gateway"], "REFUND", self._status(to), to) for to, amount in shares
        ]
        order["transactions"] += made
        order["refunds"].append({"id": gid("Refund"), "note": note, "transactions": paged(made)})
        return order["refunds"][-1]

    def paid_back(self, order):
        return [
            (each["gateway"], amount_of(each))
            for each in order["transactions"]
            if (each["kind"], each["status"]) == ("REFUND", "SUCCESS")
        ]

    def settle(self, order, status):
        for each in order["transactions"]:
            if each["status"] == "PENDING":
                each["status"] = status

    def run_jobs(self, fault=None):
        for job in self.jobs.values():
            job.update(status="FAILED" if fault else "SUCCEEDED")
            if fault:
                job["errors"] = problems(fault)
                continue
            order = job["order"]
            order["cancelledAt"] = timezone.now().isoformat()
            if job["refunds"]:
                taken = self._taken(order["transactions"])
                self.pay_back(order, [(each, self._left(order, each)) for each in taken])

    def orders(self, info, first, query="", after=None, reverse=False, **_sorting):
        """A phrase matches any value that has its words, as in a tokenised field."""
        assert re.fullmatch(rf"({_TERM}( OR {_TERM})*)?", query), query
        terms = re.findall(_TERM, query)
        found = [
            order
            for order in self.all.values()
            if not terms or any(_words(text) in _words(order[name] or "") for name, text in terms)
        ]
        return paged(found[::-1] if reverse else found)(info, first, after)

    def order(self, _info, id):
        return self.all.get(id)

    def node(self, _info, id):
        return self.jobs.get(id)

    def refund(self, info, input):
        [directive] = info.field_nodes[0].directives
        key = info.context[directive.arguments[0].value.name.value]
        if key not in self._keys:
            self._keys[key] = self._refund(self.all[input["orderId"]], input)
        return self._keys[key]

    def cancel(self, _info, **given):
        order = self.all[given["orderId"]]
        assert len(given["staffNote"]) <= 255
        if fault := self.objection or (order.get("cancelledAt") and "Already cancelled"):
            return {"orderCancelUserErrors": problems(fault)}
        if given.get("notifyCustomer"):
            self.mails.append(order["email"])
        job = {"__typename": "OrderCancelJobResult", "id": gid("OrderCancelJobResult")}
        refunds = given["refundMethod"]["originalPaymentMethodsRefund"]
        self.jobs[job["id"]] = job
        job.update(status="STARTED", errors=[], order=order, refunds=refunds)
        return {"jobResult": job, "orderCancelUserErrors": []}

    def update(self, _info, input):
        if self.objection:
            return {"userErrors": problems(self.objection)}
        address = dict(input["shippingAddress"])
        address["countryCodeV2"] = address.pop("countryCode")
        address["name"] = f"{address['firstName']} {address['lastName']}"
        self.all[input["id"]]["shippingAddress"] = address
        return {"userErrors": []}

    def _refund(self, order, given):
        parents = {each["id"]: each for each in self._taken(order["transactions"])}
        lines = {each["id"]: each for each in order["lines"]}
        shares = [(parents[it["parentId"]], Decimal(it["amount"])) for it in given["transactions"]]
        assert given["currency"] == order["presentmentCurrencyCode"]
        for asked, (parent, amount) in zip(given["transactions"], shares, strict=True):
            assert (asked["kind"], asked["gateway"]) == ("REFUND", parent["gateway"])
            assert 0 < amount <= self._left(order, parent)
        if self.objection:
            return {"userErrors": problems(self.objection)}
        for item in given["refundLineItems"]:
            assert 0 < item["quantity"] <= lines[item["lineItemId"]]["currentQuantity"]
            lines[item["lineItemId"]]["currentQuantity"] -= item["quantity"]
        if given.get("notify"):
            self.mails.append(order["email"])
        return {"refund": self.pay_back(order, shares, given["note"]), "userErrors": []}

    def _status(self, parent):
        return self.gateways.get(parent["gateway"], "SUCCESS")

    def _taken(self, transactions):
        paid = (each for each in transactions if each["kind"] in ("SALE", "CAPTURE"))
        return [each for each in paid if each["status"] == "SUCCESS"]

    def _left(self, order, parent):
        back = (each for each in order["transactions"] if each["parentTransaction"] is parent)
        live = (each for each in back if each["status"] not in ("FAILURE", "ERROR"))
        return amount_of(parent) - sum(map(amount_of, live))


def _words(text):
    return " {} ".format(" ".join(re.findall(r"\w+", text.lower())))
