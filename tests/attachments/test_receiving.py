import base64

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts.models import Team
from tests.attachments.samples import PHOTO, RECEIPT
from tickets.attachments.uploads import MB, Upload
from tickets.models import Attachment, Inquiry

INQUIRIES = "/api/v1/inquiries/"


def encoded(*files):
    return [{"name": f.name, "content": base64.encodebytes(f.content).decode()} for f in files]


def new_inquiry(*files):
    return {"customer_email": "maya@example.org", "body": "", "attachments": encoded(*files)}


def submit(*files, body="Look at this"):
    chosen = [SimpleUploadedFile(file.name, file.content) for file in files]
    return Client().post(
        "/contact/", {"email": "m@example.org", "body": body, "attachments": chosen}
    )


def test_files_from_the_form_are_kept_in_the_data_folder_and_shown(desk, tmp_path):
    submit(PHOTO, RECEIPT, body="")

    photo, receipt = Attachment.objects.all()
    assert (photo.read(), receipt.media_type) == (PHOTO.content, "application/pdf")
    assert (tmp_path / photo.stored_name).is_file()
    page = desk.agent.sees(Inquiry.objects.get().get_absolute_url())
    assert f'<img src="{photo.get_absolute_url()}"' in page
    assert "receipt.pdf" in page


def test_the_form_needs_words_or_a_file(desk):
    assert "Write a message, or attach a file" in submit(body="").text


def test_the_api_takes_files_with_an_inquiry_and_with_a_message(desk):
    api, large = desk.agent.api(), Upload("large.bin", bytes(6 * MB))

    url = f"{INQUIRIES}{api.post(INQUIRIES, new_inquiry(PHOTO)).json()['id']}/"
    api.post(f"{url}messages/", {"kind": "customer", "body": "", "attachments": encoded(large)})

    files = [message["attachments"][0] for message in api.get(url).json()["messages"]]
    assert [(file["name"], file["size"]) for file in files] == [
        ("crack.png", len(PHOTO.content)),
        ("large.bin", 6 * MB),
    ]


def test_an_idempotency_key_covers_the_files(desk):
    api, headers = desk.agent.api(), {"Idempotency-Key": "once"}
    files = (PHOTO, PHOTO, Upload(PHOTO.name, b"other"))

    statuses = [api.post(INQUIRIES, new_inquiry(f), headers=headers).status_code for f in files]

    assert (statuses, Attachment.objects.count()) == ([201, 201, 409], 1)


@pytest.mark.parametrize(
    ("sizes", "cause"),
    [
        ([1] * 6, "at most 5 files"),
        ([10 * MB + 1], "a.bin is over the limit of 10 MB"),
        ([7 * MB] * 3, "over the limit of 20 MB"),
    ],
)
def test_files_beyond_the_limits_are_refused_with_the_cause(desk, sizes, cause):
    files = [Upload("a.bin", bytes(size)) for size in sizes]

    page = submit(*files).text

    assert cause in page
    assert "Look at this" in page
    assert cause in desk.agent.api().post(INQUIRIES, new_inquiry(*files)).json()["detail"]
    assert not Inquiry.objects.exists()


@pytest.mark.parametrize(
    ("kind", "files", "cause"),
    [
        ("customer", [{"name": "a", "content": "not base64!"}], "not base64"),
        ("customer", [{"name": "a", "content": "图片"}], "not base64"),
        ("customer", [{"content": "YQ=="}], "name"),
        ("customer", "a.png", "list"),
        ("reply", encoded(PHOTO), "Only a customer's"),
    ],
)
def test_the_api_names_what_is_wrong_with_a_file(desk, kind, files, cause):
    url = f"{INQUIRIES}{desk.receive('Hello', route='none').pk}/messages/"

    response = desk.agent.api().post(url, {"kind": kind, "body": "Hi", "attachments": files})

    assert response.status_code == 400
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("name", ["page.html", "drawing.svg", "photo.png"])
def test_a_file_never_runs_as_a_page_whatever_it_is_called(desk, name):
    desk.receive("Look", attachments=[Upload(name, b"<svg><script>alert(1)</script></svg>")])

    response = desk.agent.browser.get(Attachment.objects.get().get_absolute_url())

    assert response.getvalue().startswith(b"<svg>")
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"].startswith("attachment")
    assert response["X-Content-Type-Options"] == "nosniff"
    assert "sandbox" in response["Content-Security-Policy"]


def test_only_those_who_may_see_the_inquiry_get_its_files(desk):
    chat = desk.receive("Look", attachments=[PHOTO])
    Inquiry.objects.filter(pk=chat.pk).update(team=Team.objects.create(name="Billing"))
    url = Attachment.objects.get().get_absolute_url()

    assert desk.supervisor.browser.get(url).getvalue() == PHOTO.content
    assert desk.agent.browser.get(url).status_code == 404
    assert Client().get(url).status_code == 302


def test_a_name_is_only_a_name(desk):
    desk.receive("Look", attachments=[Upload("../..\\<b>\u202egpj.exe", b"x")])

    attachment = Attachment.objects.get()
    assert attachment.name == "<b>gpj.exe"
    assert "<b>gpj" not in desk.agent.sees(attachment.message.inquiry.get_absolute_url())


def test_a_file_is_deleted_with_its_message(desk):
    chat = desk.receive("Look", attachments=[PHOTO], route="none")
    name = Attachment.objects.get().stored_name
    assert default_storage.exists(name)

    chat.inquiry.messages.all().delete()

    assert not default_storage.exists(name)
