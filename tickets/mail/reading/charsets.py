"""Bytes to text, by the label that a mail gives them."""

import re
from encodings.aliases import aliases

import chardet

# A label names the charset that its writer started from. As in the WHATWG Encoding Standard, it is
# read as the superset that programs really write.
_SUPERSETS = {
    "cp1252": "latin_1 iso_8859_1",
    "cp1254": "iso8859_9",
    "cp874": "tis_620 iso8859_11 windows_874 dos_874",
    "iso8859_8": "iso_8859_8_i iso_8859_8_e",
    "gb18030": "gb2312 gbk gb_2312 gb_2312_80 x_gbk",
    "big5hkscs": "big5 cn_big5 x_x_big5",
    "cp932": "shift_jis x_sjis windows_31j",
    "cp949": "euc_kr ks_c_5601_1989 windows_949",
    "euc_jis_2004": "euc_jp x_euc_jp",
    "iso2022_jp_ext": "iso2022_jp cp50220 cp50221",
    "mac_roman": "x_mac_roman",
    "mac_cyrillic": "x_mac_cyrillic",
}
_CODECS = {
    name: name for name in {*aliases.values(), "koi8_u", *_SUPERSETS} if not name.endswith("_codec")
}
_CODECS |= {label: codec for codec, labels in _SUPERSETS.items() for label in labels.split()}
for _not_a_label in ("ascii", "rot_13", "mbcs"):
    del _CODECS[_not_a_label]
_LIKELY = [f"cp{page}" for page in (874, 932, 949, 1250, 1251, 1252, 1253, 1254, 1255, 1256)]
_LIKELY += ["gb18030", "big5", "euc_jp", "koi8_r"]
_WESTERN = re.compile(rb"(?:[\0-\x7f]++|[\x80-\xff]{1,2}+(?![\x80-\xff]))*+")
# Six bytes beyond ASCII in a row make no Western word, unless they repeat, as in a ruled line.
_FOREIGN = re.compile(rb"([\xb0-\xff])(?!.?\1)[\xa1-\xff]{5}")
_UNSTORABLE = re.compile("[\0\ud800-\udfff\ufeff]")


def decode(data: bytes, label: str = "") -> str:
    return _UNSTORABLE.sub("", data.decode(_codec(data, label), "replace"))


def _codec(data: bytes, label: str) -> str:
    name = re.sub(r"\W+", "_", label.lower()).strip("_")
    name = re.sub(r"^(?:x_)?(?:cp|win)_?(?=\d+$)", "cp", name)
    codec = _CODECS.get(aliases.get(name, name))
    if codec and codec not in ("cp1252", "utf_8"):
        return "utf_8" if _is_surely_utf_8(data) else codec
    # No label, an unknown one, or one that programs write by default whatever they send.
    if b"\x1b$B" in data and data.isascii():
        return "iso2022_jp_ext"
    if _is_utf_8(data):
        return "utf_8"
    if (codec == "cp1252" and not _FOREIGN.search(data)) or _WESTERN.fullmatch(data):
        return "cp1252"
    guess = chardet.detect(data[:100_000], include_encodings=_LIKELY, compat_names=False)
    return guess["encoding"] or codec or "cp1252"


def _is_utf_8(data: bytes) -> bool:
    """Also with a few damaged characters, as when a server has wrapped a line inside one."""
    sound, damaged = _as_utf_8(data)
    return sound >= damaged


def _is_surely_utf_8(data: bytes) -> bool:
    """A word or two in another charset can be valid UTF-8 by chance."""
    sound, damaged = _as_utf_8(data)
    return sound > 8 and not damaged


def _as_utf_8(data: bytes) -> tuple[int, int]:
    """How many characters beyond ASCII are sound, and how many damaged."""
    sound = data.decode("utf-8", "ignore")
    damaged = len(data.decode("utf-8", "replace")) - len(sound)
    return len(sound) - len(sound.encode("ascii", "ignore")), damaged
