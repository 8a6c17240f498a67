from typing import Self

from django.utils.translation import gettext as _

from tickets.changes import ERASED, Change, Effect, Occasion, Row
from tickets.models import Customer


class AccountChange(Change, frozen=True):
    customer_id: int
    name: str
    before: Customer.AccountStatus
    after: Customer.AccountStatus

    @property
    def effects(self) -> set[Effect]:
        return {Effect.ACCOUNT}

    def summary(self) -> str:
        return _("Set the account of %(name)s to “%(status)s”") % {
            "name": self.name,
            "status": self.after.label,
        }

    def rows(self) -> list[Row]:
        return [Row(_("Account"), str(self.before.label), str(self.after.label))]

    def without_person(self) -> Self:
        return self.model_copy(update={"name": ERASED})

    def apply(self, occasion: Occasion) -> Customer:
        customer = Customer.objects.get(pk=self.customer_id)
        customer.account_status = self.after
        customer.save(update_fields=["account_status"])
        return customer
