"""Splits an address that was written as one line into Shopify's fields, or declines to guess."""

import re

from babel import Locale

from infrastructure.text import fold

_US = (
    "AL|AK|AZ|AR|CA|CO|CT|DE|DC|FL|GA|HI|ID|IL|IN|IA|KS|KY|LA|ME|MD|MA|MI|MN|MS|MO|MT|NE|NV|NH|NJ|"
    "NM|NY|NC|ND|OH|OK|OR|PA|PR|RI|SC|SD|TN|TX|UT|VT|VA|WA|WV|WI|WY"
)
_CA = "AB|BC|MB|NB|NL|NS|NT|NU|ON|PE|QC|SK|YT"
_AU = "ACT|NSW|NT|QLD|SA|TAS|VIC|WA"
_CITY = r"(?P<city>[^\d,]+?)"
ENDINGS = {
    "US": [rf"{_CITY},? (?P<provinceCode>{_US}),? (?P<zip>\d{{5}}(?:-\d{{4}})?)"],
    "CA": [rf"{_CITY},? (?P<provinceCode>{_CA}),? (?P<zip>[A-Z]\d[A-Z] ?\d[A-Z]\d)"],
    "AU": [rf"{_CITY},? (?P<provinceCode>{_AU}),? (?P<zip>\d{{4}})"],
    "GB": [rf"{_CITY},? (?P<zip>[A-Z]{{1,2}}\d[A-Z\d]? ?\d[A-Z]{{2}})"],
} | {
    country: [rf"(?P<zip>{code}),? {_CITY}", rf"{_CITY}, (?P<zip>{code})"]
    for countries, code in (
        ("DE FI FR", r"\d{5}"),
        ("AT BE CH DK NO", r"\d{4}"),
        ("NL", r"\d{4} ?[A-Z]{2}"),
        ("PL", r"\d\d-\d{3}"),
        ("SE", r"\d{3} ?\d\d"),
    )
    for country in countries.split()
}
"""How an address ends in each country: as people write it, and as the desk shows it."""
ALSO_CALLED = {"US": ["usa", "united states of america"], "GB": ["uk"]}
_UNIT = re.compile(r"(?i)#|(apt|apartment|unit|suite|ste|flat|floor|fl|room|building|bldg)\b")


def split(new: str, old: str) -> dict[str, str] | None:
    """The place, for the same recipient in the same country. `old` is as the desk shows it."""
    recipient, country = old.partition(", ")[0], old.rpartition(", ")[2]
    if country not in ENDINGS:
        return None
    parts = [part.strip() for part in new.rstrip(".").split(",")]
    if fold(parts[-1]) in _names(country):
        parts.pop()
    if parts and fold(parts[0]) == fold(recipient) and not _has_number(recipient):
        parts.pop(0)
    for ending in ENDINGS[country]:
        pattern = rf"(?P<address1>[^,]+), (?:(?P<address2>[^,]+), )??{ending}"
        match = re.fullmatch(pattern, ", ".join(parts), re.IGNORECASE)
        is_street = match and _is_street(match["address1"], match["address2"])
        if match and is_street and not _ends_in_a_country(match["city"], country):
            fields = {"provinceCode": ""} | match.groupdict("") | {"countryCode": country}
            return fields | {name: fields[name].upper() for name in ("provinceCode", "zip")}
    return None


def _is_street(first: str, second: str | None) -> bool:
    """A line with no number could be a person, a company, a village or a county."""
    return _has_number(first) and (not second or _has_number(second) or bool(_UNIT.match(second)))


def _has_number(text: str) -> bool:
    return any(map(str.isdigit, text))


def _ends_in_a_country(city: str, country: str) -> bool:
    names = (name for language in _languages(country) for name in language.territories.values())
    return fold(city).endswith(tuple(f" {fold(name)}" for name in names))


def _names(country: str) -> set[str]:
    names = (country, *(language.territories[country] for language in _languages(country)))
    return {*map(fold, names), *ALSO_CALLED.get(country, [])}


def _languages(country: str) -> tuple[Locale, Locale]:
    return Locale("en"), Locale.parse(f"und_{country}")
