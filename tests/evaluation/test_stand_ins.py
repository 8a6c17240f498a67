from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from agent.evaluation.capture.stand_ins import Known, StandIns
from agent.workflows import addresses


def replaced(text, **known):
    return StandIns(Known(**known), [text]).text(text)


def shaped(*shapes):
    """Each `9` becomes a digit and each `_` a letter."""

    def fill(shape, random):
        choices = {"9": "23456", "_": "bcdfghkm"}
        return "".join(random.choice(choices.get(each, each)) for each in shape)

    return st.builds(fill, st.sampled_from(shapes), st.integers().map(Random))


ON_RECORD = {
    "names": st.sampled_from(
        ["Ngozi Adeyemi", "Søren Kjær", "O'Brien", "欧阳雪", "林小满", "何川"]
    ),
    "references": shaped("9999", "ORD99999999", "SO-99999", "1Z___999999999", "_________"),
    "addresses": st.sampled_from(["Lindenallee 4b", "88 Quarry Rise", "苏州市姑苏区竹辉路17号2栋"]),
}
UNANNOUNCED = st.one_of(
    shaped("_____@____.cn", "___.____+99@_____.co.uk"),
    shaped("13999999999", "+44 20 9999 9999", "(999) 555-9999"),
    shaped("https://pay.test/______?t=9999", "key-__________9________"),
    st.sampled_from(["4111 1111 1111 1111", "1 Wren Lane", "宁波市海曙区柳汀街225号"]),
)
FRAMES = st.sampled_from(["It was {}, as I said.", "({})", "就是{}，麻烦核对", "见：{}。", "{}"])


@settings(max_examples=50, phases=[Phase.generate])
@given(st.fixed_dictionaries(ON_RECORD), UNANNOUNCED, FRAMES)
def test_no_detail_survives_and_each_has_one_stand_in_of_its_own(on_record, other, frame):
    details = [*on_record.values(), other]
    known = Known(**{kind: [detail] for kind, detail in on_record.items()})
    stand_ins = StandIns(known, [frame.format(detail) for detail in details])

    alone = [stand_ins.text(detail) for detail in details]

    assert len(set(alone)) == len(details)
    for detail, stand_in in zip(details, alone, strict=True):
        assert detail not in stand_in
        assert stand_ins.text(frame.format(detail)) == frame.format(stand_in)


@pytest.mark.parametrize(
    ("text", "detail"),
    [
        ("My name is Priya Raman. Ask for Priya at the door.", "Priya"),
        ("It was a gift for my sister Odile.", "Odile"),
        ("Where is it?\n\nKind regards,\nTobias Wendt", "Wendt"),
        ("我叫周雨桐，雨桐是我的名字", "雨桐"),
        ("收件人：马文博 13912345678", "文博"),
        ("放在梧桐路 88 号 502 室门口", "502"),
        ("请联系赵女士", "赵女士"),
        ("电话１３９１２３４５６７８", "12345678"),
        ("my password is Hunter2!x", "Hunter2"),
        ("身份证 11010519491231002X", "19491231"),
        ("IBAN GB29 NWBK 6016 1331 9268 19", "1331"),
        ("Thanks\nJohn O'Brien", "Brien"),
        ("From: Tom Baker <tom@x.org>", "Baker"),
        ("On 3 May 2026, at 10:02, Tom Baker <tom@x.org> wrote:", "Baker"),
        ("Find me as @priya_r", "priya"),
        ("My username is praman85, thanks", "praman"),
        ("我的微信号是 xiaoming_w，请加我", "xiaoming"),
        ("See facebook.com/priya.raman", "priya"),
        ("Write to priya (at) gmail.com", "priya"),
        ("DOB 14/03/1985", "14/03"),
        ("I was born on 14 March 1985", "March"),
        ("生日是1990年3月7日", "3月7"),
        ("It goes to Hauptstraße 12", "Haupt"),
        ("I live at 7 Mill Road, near LS6 2QT", "LS6"),
    ],
)
def test_details_that_are_not_on_record_go_too(text, detail):
    assert detail not in replaced(text)


@pytest.mark.parametrize(
    "text",
    [
        "I will send back the 1200W kettle KET-2040, bought on 2026-03-04 for $1299.00.",
        "The login is broken again, and my birthday present only came on 2026-03-04.",
        "PayPal is fine. My username is wrong, so I cannot sign in.",
        "请退1280元，是2026年买的500ml水杯",
        "I am sorry, but 2 days on the way is fine. Refund 12.50 or JPY 4800.",
    ],
)
def test_what_the_case_turns_on_stays(text):
    assert replaced(text, names=["Will Price"], kept=["KET-2040"]) == text


def test_a_number_is_the_same_however_it_is_written():
    text = "ORD5512, #5512, ５５１２ and 5512 5513, for $5512"

    assert replaced(text, references=["ORD5512", "5513"]) == (
        "ORD7001, #7001, 7001 and 7001 7002, for $5512"
    )


def test_a_stand_in_is_never_a_real_detail():
    assert replaced("Alex, 7001", names=["Alex"], references=["7001"]) == "Sample, 7002"


@pytest.mark.parametrize(
    "text",
    [
        "Please send it to 14 Heron Way, Bristol, BS1 4ST instead.",
        "地址改成成都市武侯区科华北路62号3栋，收件人何川，电话13912345678",
    ],
)
def test_a_new_address_still_reads_as_the_one_on_its_card(text):
    on_card = addresses.find(text)
    stand_ins = StandIns(Known(addresses=[on_card]), [text])

    assert addresses.find(stand_ins.text(text)) == stand_ins.text(on_card) != on_card
