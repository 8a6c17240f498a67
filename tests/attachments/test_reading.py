import json

from django.core.files.storage import default_storage

from agent.providers import attachments, client
from tests.attachments.samples import PHOTO, PIXEL, RECEIPT, VOICE
from tests.support.model import Raw, say
from tests.support.providers import configure, error
from tickets.models import Attachment

UNREAD = "Not read by the assistant"
ASKS = say("Which order is it?")


def card_of(desk, chat):
    return desk.agent.sees(f"/cards/{chat.proposal.pk}/")


def test_an_image_goes_to_a_model_that_can_see_and_stays_out_of_the_trace(desk, model):
    configure(sees_images=True)
    model.will(ASKS)

    chat = desk.receive("", attachments=[PHOTO])

    image = model.requests[0]["messages"][-1]["content"][-1]
    assert image == {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PIXEL}"}}
    assert PIXEL not in json.dumps([step.sent for step in chat.run.steps.all()])
    assert "crack.png" in card_of(desk, chat)
    assert UNREAD not in card_of(desk, chat)


def test_an_image_goes_through_the_responses_api_too(desk, model_server):
    configure(preset="openai", base_url=model_server.url, model="main", sees_images=True)

    desk.receive("Look", attachments=[PHOTO], route="agent")

    text, image = model_server.requests[0]["input"][-1]["content"]
    assert (text["type"], image["type"]) == ("input_text", "input_image")
    assert image["image_url"].endswith(PIXEL)


def test_the_model_and_the_card_say_what_was_not_read(desk, model):
    model.will(ASKS)

    chat = desk.receive("Look", attachments=[PHOTO, VOICE, RECEIPT], route="agent")

    assert model.was_sent("Attached but not read: crack.png, voice.wav, receipt.pdf")
    assert not model.was_sent(PIXEL)
    assert card_of(desk, chat).count(UNREAD) == 3


def test_a_workflows_card_shows_the_photo_and_that_it_was_not_read(desk):
    chat = desk.asks_for_refund(desk.order(), attachments=[PHOTO])

    assert Attachment.objects.get().get_absolute_url() in card_of(desk, chat)
    assert UNREAD in card_of(desk, chat)


def test_an_image_whose_file_is_gone_is_said_to_be_unread(desk, model):
    configure(sees_images=True)
    message = desk.receive("Look", attachments=[PHOTO], route="none").inquiry.messages.get()
    default_storage.delete(Attachment.objects.get().stored_name)
    model.will(ASKS)

    client.ask([{"role": "user", "content": attachments.content_of(message, "Look")}])

    assert model.was_sent("it was not read")
    assert not Attachment.objects.get().is_read


def test_a_recording_is_transcribed_once_and_masked(desk, model):
    configure(transcription_model="ears")
    model.will(Raw({"text": "It's cracked. My card is 4111 1111 1111 1111."}), ASKS, ASKS)

    chat = desk.receive("", attachments=[VOICE])
    chat.writes("Hello?", route="agent")

    paths = [path.removeprefix("/v1/") for path, _ in model.envelopes]
    assert paths == ["audio/transcriptions", "chat/completions", "chat/completions"]
    upload = model.requests[0]["upload"]
    assert all(
        part in upload for part in ("ears", "recording.wav", VOICE.content.decode("latin-1"))
    )
    assert Attachment.objects.get().transcript == "It's cracked. My card is [card number]."
    assert "It's cracked" in json.dumps(model.requests[-1])
    assert "cracked" in card_of(desk, chat)
    assert UNREAD not in card_of(desk, chat)


def test_a_failed_transcription_leaves_the_recording_unread_and_the_run_going(desk, model):
    configure(transcription_model="ears")
    model.will(error(404), ASKS)

    chat = desk.receive("", attachments=[VOICE])

    assert model.was_sent("Attached but not read: voice.wav")
    assert UNREAD in card_of(desk, chat)


def test_no_recording_is_sent_past_the_cap(desk, model):
    configure(transcription_model="ears", daily_cap=0)

    assert desk.receive("", attachments=[VOICE]).run.status == "handed_over"
    assert model.requests == []


def test_thanks_with_a_file_is_not_a_bare_thanks(desk):
    chat = desk.receive("Hello", route="none")
    desk.agent.reply(chat, "Could you send the receipt?")

    chat.writes("Thanks!", attachments=[RECEIPT])

    assert (chat.inquiry.status, chat.inquiry.requests.count()) == ("open", 2)


def test_a_file_alone_reaches_a_person_when_there_is_no_model(desk):
    chat = desk.receive("", attachments=[PHOTO])

    assert (chat.run.status, chat.inquiry.status) == ("handed_over", "open")


def test_a_file_alone_in_answer_to_a_workflows_question_reaches_the_loop(desk, model):
    desk.order(), desk.order()
    chat = desk.receive("It arrived broken, I want my money back")
    assert (chat.run.path, chat.summaries) == ("workflow", [])
    desk.agent.approve(chat.proposal)
    model.will(ASKS)

    chat.writes("", attachments=[RECEIPT])

    assert chat.run.path == "agent"
    assert model.was_sent("receipt.pdf")


def test_an_image_that_the_service_refuses_is_left_out_and_said_to_be_unread(desk, model):
    configure(sees_images=True)
    model.will(Raw({"error": {"message": "Could not decode the image."}}, 400), ASKS)
    chat = desk.receive("Look", attachments=[PHOTO], route="agent")
    assert "not read" in model.requests[1]["messages"][-1]["content"]
    assert UNREAD in card_of(desk, chat)
