"""Finds the names and addresses that a text gives away, in English and Chinese."""

import re
from collections.abc import Iterator

from agent.workflows import addresses
from infrastructure.text import HAN

NOBODY = re.compile(
    "there|team|support|all|sir|madam|customer|service|info|orders?|shop|store|sales|mail"
    "|contact|hello|help|admin|office|the|and|not|very|sorry|still|again|buyer|test"
)

_WORD = r"(?:[OD]['’])?[A-ZÀ-Þ][a-zß-ÿ]{1,20}(?:[-'’]?[A-Z][a-z]{1,20})?"
_FULL_NAME = rf"({_WORD}(?: {_WORD}){{0,2}})(?![a-z])"
_SURNAME = "(?:欧阳|司马|诸葛|上官|[{}])".format(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈"
    "钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤康易乔"
)
_NAMES = [
    re.compile(pattern, re.MULTILINE | re.ASCII)
    for pattern in (
        r"(?i:\b(?:name is|name's|name:|i am|i'm|i’m|this is|attn:?|c/o|care of|ask for|spoke to"
        r"|spoke with|signed by|addressed to|recipient:|recipient is|hello|hi|dear|mrs?\.?|ms\.?"
        r"|miss|dr\.?|(?:my|our) (?:wife|husband|partner|son|daughter|mother|father|mum|mom|dad"
        rf"|sister|brother|friend|neighbou?r|colleague|boss),?)) {_FULL_NAME}",
        rf"(?i:\b(?:regards|thanks|thank you|cheers|sincerely|best|wishes))[,.!]?\s{{1,4}}"
        rf"{_FULL_NAME}[ .]?$",
        rf"^(?:From|To|Cc): \"?{_FULL_NAME}",
        rf"(?:^|, |[AP]M |\d ){_FULL_NAME}(?: <[^<>]{{1,99}}>)? wrote:",
        rf"^[-–—]{{1,2}} ?{_FULL_NAME}$",
        r"(?:我叫|我是|本人|名字[是叫]|姓名|收[件货]人|联系人|老公|老婆|妈妈|爸爸|朋友|同事|姐姐|妹妹|哥哥|弟弟)"
        rf"(?:[是叫为]|改[成为])?[:： ]{{0,2}}({_SURNAME}[{HAN}]{{1,2}})(?![{HAN}])",
        rf"(?:我叫|姓名[:：]|收[件货]人[:：]) ?([{HAN}]{{2,4}})(?![{HAN}])",
        rf"(?:我叫|老公|老婆|妈妈|爸爸|朋友|同事)({_SURNAME}[{HAN}]{{1,2}}?)[的在想要说买下]",
        rf"({_SURNAME}(?:先生|女士|小姐|老师|师傅))",
        rf"(?<![{HAN}])({_SURNAME}[{HAN}]{{1,2}})[ ,，]{{0,2}}1[3-9]\d{{9}}",
    )
]
_STREETS = re.compile(
    r"\b\d{1,5}[a-z]? (?:(?!(?:the|an?|on|in|to|of|for|my|is|and|days?|weeks?) )"
    r"[a-zß-ÿ]{2,20} ){1,3}"
    r"(?:street|st|road|rd|avenue|ave|lane|ln|drive|boulevard|blvd|way|close|court|place|terrace"
    r"|crescent|square|gardens|row|walk|hill)\b"
    r"|\b[a-zß-ÿ]{2,30}(?:straße|strasse|str\.|weg|allee|platz|gasse|straat) \d{1,4}[a-z]?\b"
    r"|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b|\b[a-z]\d[a-z] \d[a-z]\d\b"
    rf"|(?:(?![到在是至往为址住寄送我的]|成(?!都))[{HAN}]){{2,24}}(?:[路街道巷弄村]|小区|花园|大厦)"
    r" ?\d{1,5} ?[号栋幢]"
    r"(?: ?[\da-z]{1,5} ?(?:号楼|单元|[号栋幢座楼层室])){0,4}",
    re.IGNORECASE | re.ASCII,  # So that a word also ends where Chinese begins.
)
_HANDLES = re.compile(
    r"(?<![\w.])@([a-z][\w.]{1,30}\w)"
    r"|(?:\b(?:wechat|instagram|skype|telegram|paypal|venmo|user ?name)(?: id)?(?: is |: ?)"
    r"|(?:微信号?|用户名|账号|旺旺)[是:： ]{1,3})([a-z]+[_.\d][\w.]{0,30}\w"
    r"|(?<!is )[a-z]{3,30}(?= ?(?:$|[,.，。])))",
    re.IGNORECASE | re.ASCII | re.MULTILINE,
)
_BIRTHDAYS = re.compile(
    r"(?:\b(?:dob|date of birth|birthday|born)\b|生日|出生)[^\d\n.。]{0,12}?"
    r"(\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?"
    r"|(?:\d\d?[a-z]{0,2} [a-z]{3,9}|[a-z]{3,9} \d\d?[a-z]{0,2}),? \d{4})",
    re.IGNORECASE | re.ASCII,
)
_ABOUT_AN_ADDRESS = re.compile(
    r"address|\b(?:send|ship|deliver|post)\b[^.]{0,40} to\b|\b(?:live at|moved to)"
    r"|地址|寄[到往]|住在",
    re.IGNORECASE,
)
_AROUND_AN_ADDRESS = re.compile(rf"^[^{HAN}]*(?=[{HAN}])(?:[{HAN}]{{0,4}}[是在到：])?|\W+$")


def names_in(text: str) -> Iterator[str]:
    for pattern in _NAMES:
        yield from pattern.findall(text)


def handles_in(text: str) -> Iterator[str]:
    return (marked or introduced for marked, introduced in _HANDLES.findall(text))


def birthdays_in(text: str) -> list[str]:
    return _BIRTHDAYS.findall(text)


def addresses_in(text: str) -> Iterator[str]:
    """Whole ones as the workflow reads them, and then any street or postcode."""
    streets = _STREETS.findall(text)
    if streets or _ABOUT_AN_ADDRESS.search(text):
        # The workflow knows that an address is meant, so it takes much else for one.
        yield _AROUND_AN_ADDRESS.sub("", addresses.find(text))
    yield from streets


def parts_of_names(names: list[str], emails: list[str]) -> Iterator[str]:
    mailboxes = (re.split(r"[\W\d_]+", each.partition("@")[0]) for each in emails)
    words = [word.title() for mailbox in mailboxes for word in mailbox if len(word) > 2]
    for word in [*words, *(word for name in names for word in re.split(r"[\s,，]+", name))]:
        if len(word) > 1 and not NOBODY.fullmatch(word.casefold()):
            yield word
            if re.fullmatch(f"[{HAN}]{{3}}", word):
                yield word[1:]  # The given name, by which people sign.


def parts_of_addresses(written: list[str]) -> Iterator[str]:
    """The lines of each. A recipient's name and phone are left to their own rules."""
    for address in written:
        for part in map(str.strip, re.split("[,，\n]", address)):
            if len(part) > 2 and not re.match("收[件货]人|电话", part):
                yield part
