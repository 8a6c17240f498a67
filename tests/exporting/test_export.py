import io
import json
import threading
import zipfile

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from accounts.models import ApiKey, AuditEntry, User
from agent.models import Provider
from infrastructure.encryption import EncryptedField
from tests.support.waiting import PATIENCE
from tickets.attachments import uploads
from tickets.customers import known
from tickets.exporting import archive, contents, zipping
from tickets.knowledge import editing
from tickets.mail.intake import storing
from tickets.models import Article, Customer, Import, Mailbox, Order, Product
from tickets.orders.api import OrderSerializer
from tickets.orders.catalogue_api import ProductSerializer

MAIL = b"From: bo@example.com\r\nSubject: Lid\r\nMessage-ID: <1@example.com>\r\n\r\nIt is bent.\r\n"


def downloaded(desk):
    response = desk.admin.browser.post("/settings/export/")
    return zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content)))


def rows(export, kind):
    return [json.loads(line) for line in export.read(f"data/{kind}.jsonl").splitlines()]


def test_every_model_and_every_field_that_may_be_secret_has_a_rule():
    models = {
        model._meta.label_lower: model for model in apps.get_models(include_auto_created=True)
    }
    kinds, left_out, no_secrets = map(contents.stated, ("kinds", "left_out", "no_secrets"))
    fields = [field for label in kinds for field in models[label]._meta.concrete_fields]
    doubted = {contents.label_of(field) for field in fields if contents.may_be_secret(field)}

    assert models.keys() - kinds.keys() - left_out.keys() == set(), "Name it in exported.toml."
    assert doubted - left_out.keys() - no_secrets.keys() == set(), "Name it in exported.toml."
    assert {*left_out, *no_secrets} - {*models, *map(contents.label_of, fields)} == set()
    assert len({kind.file for kind in contents.kinds()}) == len(kinds)


def test_it_holds_conversations_cards_files_and_originals(desk):
    chat = desk.asks_for_refund(desk.order())
    files = [uploads.Upload("收据.txt", b"one"), uploads.Upload("收据.txt", b"two")]
    uploads.attach(chat.inquiry.messages.first(), [*files, uploads.Upload("lost.txt", b"three")])
    default_storage.delete(chat.inquiry.messages.first().attachments.last().stored_name)
    storing.receive(MAIL, None, from_file=True)

    export = downloaded(desk)

    assert export.testzip() is None
    assert rows(export, "proposal")[0]["inquiry_id"] == chat.inquiry.pk
    assert rows(export, "order")[0]["total"] == "80.000"
    *kept, lost = (each["id"] for each in rows(export, "attachment"))
    assert [export.read(f"attachments/{pk}/收据.txt") for pk in kept] == [b"one", b"two"]
    assert export.read(f"mail/{rows(export, 'incomingmail')[0]['id']}.eml") == MAIL
    assert f"missing from the data folder: {lost}." in export.read("README.md").decode()
    assert AuditEntry.objects.get(event="desk.exported").actor == desk.admin.user


def test_it_holds_no_secret(desk):
    desk.admin.api()
    Import.objects.create(kind="customers", shown={"sample": [["hush-cell"]]})
    User.objects.filter(pk=desk.agent.pk).update(password="hush-hash")
    Provider.objects.create(pk=1, key="hush-key")
    hidden = [each.name for each in Mailbox._meta.fields if isinstance(each, EncryptedField)]
    Mailbox.objects.create(address="help@shop.example", **dict.fromkeys(hidden, "hush-mail"))

    export = downloaded(desk)

    everything = b"".join(map(export.read, export.namelist())).decode()
    assert "help@shop.example" in everything
    for secret in ("hush-", "gAAAA", ApiKey.objects.get().digest):
        assert secret not in everything


def held():
    def without_id(data):
        return {name: value for name, value in data.items() if name != "id"}

    contacts = {
        (each.name, each.account_status, *sorted(each.contacts.values_list("kind", "value")))
        for each in Customer.objects.all()
    }
    return (
        [without_id(OrderSerializer(each).data) for each in Order.objects.order_by("pk")],
        [without_id(ProductSerializer(each).data) for each in Product.objects.order_by("pk")],
        list(Article.objects.values_list("title", "body", "language", "is_public")),
        contacts,
    )


def test_its_sheets_run_no_formula_and_import_to_the_same_desk(desk, tmp_path):
    line = {"sku": "-1", "name": "=1+1;@SUM(A1)", "quantity": 1, "unit_price": "1.125"}
    parcel = {"carrier": "DHL", "tracking_number": "00123", "expected_at": "2024-01-02T03:04:05Z"}
    address = {"street": "Hauptstraße 1", "floor": "2"}
    desk.order("2.250", number="7", currency="KWD", lines=[line, line], shipments=[parcel])
    desk.order("9.000", "", number="7", currency="KWD", source="manual", shipping_address=address)
    desk.order(refunded="5.00", chargeback=True, shipping_address="1 Way,\nTown", lines=[])
    known.with_address("bo@example.com", "+Bo").contacts.create(kind="phone", value="+4930123456")
    variant = {"sku": "M", "price": "9.50", "stock": 0, "options": {"Size": "S; tall"}}
    desk.product(code="007", name="'Tis a mug", variants=[variant, {"sku": "N", "price": "1"}])
    editing.create(desk.admin.user, title="退货", body="- One\n- Two", language="zh")
    before, export = held(), downloaded(desk)
    for model in (Order, Customer, Product, Article):
        model.objects.all().delete()

    for kind in ("customers", "orders", "products", "articles"):
        call_command(f"import_{kind}", export.extract(f"sheets/{kind}.csv", tmp_path))

    assert "'=1+1;'@SUM(A1)" in export.read("sheets/orders.csv").decode()
    assert held() == before


def test_it_is_of_one_moment_and_holds_up_nobody(desk, monkeypatch):
    def meanwhile():
        desk.order()
        connection.close()

    desk.order()
    monkeypatch.setattr(zipping, "BLOCK", 1)
    blocks = archive.export(None)
    first = next(blocks)
    colleague = threading.Thread(target=meanwhile)
    colleague.start()
    colleague.join(PATIENCE)

    export = zipfile.ZipFile(io.BytesIO(first + b"".join(blocks)))

    assert (len(rows(export, "order")), len(rows(export, "orderline"))) == (1, 1)
    assert Order.objects.count() == 2


def test_a_download_that_is_broken_off_leaves_the_connection_usable(desk, monkeypatch):
    monkeypatch.setattr(zipping, "BLOCK", 1)
    blocks = archive.export(None)
    next(blocks)

    blocks.close()

    assert desk.order().pk


def test_the_command_writes_a_private_file_and_overwrites_none(desk, tmp_path):
    file = tmp_path / "desk.zip"

    call_command("export", file)

    assert "README.md" in zipfile.ZipFile(file).namelist()
    assert file.stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="exists"):
        call_command("export", file)
    with pytest.raises(CommandError, match="could not be written"):
        call_command("export", tmp_path / "nowhere" / "desk.zip")
