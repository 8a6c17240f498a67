from base64 import b64encode

import pytest

from tests.reading.mails import PNG, html, image, multipart, part, raw, read

CHINESE = "你好，我上周买的水壶到现在还没有收到，请帮我查一下订单的物流信息。"


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("朱镕基 € 𠀀", "gb18030", "GB2312"),
        ("“Café” €5", "cp1252", "iso-8859-1"),
        ("①髙橋", "cp932", "Shift_JIS"),
        ("똠방각하", "cp949", "ks_c_5601-1987"),
        ("返品します", "iso2022_jp", "ISO-2022-JP"),
        ("返品します", "iso2022_jp", ""),
        ("สวัสดี", "cp874", "windows-874"),
        ("Где заказ?", "koi8_r", "KOI8-R"),
        ("Café 退款", "utf-8", "us-ascii"),
        ("Café 退款", "utf-8", "iso-8859-1"),
        ("Café 退款", "utf-8", "x-unheard-of"),
        ("Café 退款", "utf-8", "base64"),
        ("Größe ändern", "cp1252", "utf-8"),
        (CHINESE, "gbk", "unknown-8bit"),
        (CHINESE, "gbk", "utf-8"),
        (CHINESE, "gbk", "iso-8859-1"),
        ("订单 A1001 申请退款", "gbk", "windows-1252"),
        ("Где мой заказ? Верните деньги.", "cp1251", "iso-8859-1"),
        ("«\xa0Été\xa0» ········ »«»«»«»« Größe ação þýðir", "cp1252", "iso-8859-1"),
        (CHINESE, "utf-8", "gb2312"),
        ("谢谢", "gbk", "gb2312"),
        ("我的订单还没收到，请退款", "gbk", ""),
        ("申请退款", "gbk", "us-ascii"),
        ("注文が届きません", "euc_jp", "x-unheard-of"),
        ("أين طلبي من فضلك", "cp1256", ""),
        ("Příliš žluťoučký", "cp1250", "win-1250"),
    ],
)
def test_text_is_readable_whatever_its_label(text, codec, label):
    assert read(text.encode(codec), Content_Type=f'text/plain; charset="{label}"').text == text


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_paragraphs_stay_apart_whatever_ends_a_line(end):
    text = "Hello,\n\nit is dented.\nMaya"
    assert read(text.replace("\n", end).encode()).text == text


def test_one_damaged_character_does_not_spoil_the_rest():
    assert read(CHINESE.encode() + b"\xe6\0").text == CHINESE + "\ufffd"


def test_flowed_text_is_joined():
    sent = "It came \r\nbroken.\r\n> Which \r\n> one?\r\n From Leeds\r\n-- \r\nMaya"
    mail = read(sent, Content_Type="text/plain; format=flowed")
    assert mail.text == "It came broken.\n> Which one?\nFrom Leeds\n-- \nMaya"
    assert read("水 \r\n壶", Content_Type="text/plain; format=flowed; delsp=yes").text == "水壶"


def test_html_alone_gives_plain_text():
    markup = (
        "<head><title>T</title><style>p {}</style></head><p>It <b>came</b>\n broken &amp; wet.</p>"
        "<div style='display: none'>Unseen</div><table><tr><td>Kettle<td>80<tr><td>Mug<td>9</table>"
        "</body></html>One<br>Two"
    )
    assert read(**html(markup)).text == "It came broken & wet.\n\nKettle 80\nMug 9\n\nOne\nTwo"


def test_text_deep_in_unclosed_tags_is_kept():
    assert read(**html("<div><font>" * 3000 + "Help")).text == "Help"


def test_of_alternatives_the_plain_one_is_the_text_unless_it_is_empty():
    rich = part(**html("<b>Rich</b>"))
    mail = read(**multipart("alternative", part("Plain"), rich))
    assert (mail.text, mail.html, mail.attachments) == ("Plain", "<b>Rich</b>", ())
    assert read(**multipart("alternative", part(" \r\n"), rich)).text == "Rich"


def test_text_on_both_sides_of_a_photo_is_kept():
    mail = read(**multipart("mixed", part("Before"), image("a"), part(**html("<p>After</p>"))))
    assert mail.text == "Before\n\nAfter"
    assert [(file.name, file.content) for file in mail.attachments] == [("image.png", PNG)]


@pytest.mark.parametrize("label", ["multipart/mixed", "multipart/mixed; boundary=x", "text", ""])
def test_a_body_with_a_useless_type_is_text(label):
    assert read(Content_Type=label).text == "Where is it?"


def test_a_mail_that_was_cut_short_gives_what_it_has():
    whole = multipart("mixed", part("Hello"), image("a"))
    mail = read(**whole | {"body": whole["body"][:-40]})
    assert (mail.text, len(mail.attachments)) == ("Hello", 1)


@pytest.mark.parametrize(
    ("parameter", "name"),
    [
        ("filename*=utf-8''%E5%8F%91%E7%A5%A8.pdf", "发票.pdf"),
        ("filename*0*=gbk''%B7%A2%C6; filename*1*=%B1; filename*2=.pdf", "发票.pdf"),
        ("filename*=utf-8''%E5%8F%91%E7%A5%A8.pdf; filename=\"__.pdf\"", "发票.pdf"),
        ('filename="=?gb2312?B?t6LGsS5wZGY=?="', "发票.pdf"),
        ('filename="发票; 1.pdf"', "发票; 1.pdf"),
        ("filename=my invoice.pdf", "my invoice.pdf"),
        ('filename="C:\\scans\\..\\a.pdf"', "a.pdf"),
        ('filename="a\u202efdp.exe"', "afdp.exe"),
        (f'filename="{"a" * 300}.pdf"', "a" * 196 + ".pdf"),
        ("", "attachment.pdf"),
    ],
)
def test_files_keep_their_names_even_when_two_share_one(parameter, name):
    headers = {"Content_Type": "application/pdf", "Content_Disposition": f"attachment; {parameter}"}
    mail = read(**multipart("mixed", part("1", **headers), part("2", **headers)))
    assert [(file.name, file.content) for file in mail.attachments] == [(name, b"1"), (name, b"2")]


def test_an_attached_mail_is_one_file_with_its_exact_bytes():
    inner = raw(Subject="Old/new", **multipart("related", part("Inner"), image("a")))
    encoded = part(
        b64encode(inner), Content_Type="message/rfc822", Content_Transfer_Encoding="BASE64 "
    )
    mail = read(
        **multipart("mixed", part("Outer"), part(inner, Content_Type="message/rfc822"), encoded)
    )
    assert mail.text == "Outer"
    assert [(file.name, file.content) for file in mail.attachments] == [("Old new.eml", inner)] * 2


def test_a_screenshot_written_into_the_html_becomes_a_file():
    mail = read(**html(f'<img src="data:image/png;base64,{b64encode(PNG).decode()}">'))
    (file,) = mail.attachments
    assert (file.content, mail.html) == (PNG, f'<img src="cid:{file.content_id}">')


@pytest.mark.parametrize(
    ("plain", "markup", "text"),
    [
        ("To view the message, use an HTML compatible viewer!", "<p>It leaks", "It leaks"),
        ("Your HTML is *broken*", "<p>Your HTML is <b>broken</b>", "Your HTML is *broken*"),
    ],
)
def test_a_plain_form_that_only_points_to_the_html_is_not_the_text(plain, markup, text):
    assert read(**multipart("alternative", part(plain), part(**html(markup)))).text == text
