"""The words for months, weekdays and spans of time in the platforms' languages, from Babel."""

import unicodedata
from collections import defaultdict
from functools import cache

from msgspec import Struct

ENGLISH = ("en", "en_GB")
OTHERS = (
    "af ar bg bn bs ca cs cy da de de_AT el es es_MX et eu fa fi fil fr fr_CA ga gl he hi hr hu hy "
    "id is it ja ka kk ko lt lv mk mn ms nb nl nn pl pt ro ru sk sl sq sr sr_Latn sv sw ta th tr "
    "uk ur uz vi zh zh_Hant"
)
"""Not all that Babel has, since in a few rare ones `May` or `Jan` is another month."""
HALF_FIRST = ("ja", "ko", "zh", "zh_Hant")
"""Those that write their AM or PM before the hour."""


class Vocabulary(Struct, frozen=True):
    months: dict[str, int]
    weekdays: set[str]
    halves: dict[str, str]
    """`a` or `p`, by the word for AM or PM."""
    under_a_day: set[str]
    """The first letters of the words for hours, minutes and seconds."""


def words(text: str) -> list[str]:
    """The runs of letters, with the marks that scripts such as Devanagari and Thai need."""
    text = unicodedata.normalize("NFC", text.casefold())
    return "".join(c if unicodedata.category(c)[0] in "LM" else " " for c in text).split()


def months_named(text: str) -> set[int]:
    """The months that a date could name: several, if languages that fit it equally disagree.

    A language fits better for knowing the other words too, since Spanish `mar` is also a weekday.
    """
    found = set(words(text))
    fits: dict[int, set[int]] = defaultdict(set)
    for language in (*ENGLISH, *OTHERS.split()) if found else ():
        known = _vocabulary(language)
        for word in found & known.months.keys():
            fits[len((found - {word}) & known.weekdays)].add(known.months[word])
        if language in ENGLISH and fits.get(len(found) - 1):
            break  # the other languages need not be loaded
    return fits[max(fits)] if fits else set()


def half_of_day(text: str) -> str:
    """`a` or `p` if the text before a time ends with a word for AM or PM, and otherwise nothing."""
    for language in () if text.isascii() else HALF_FIRST:
        for word, half in _vocabulary(language).halves.items():
            if text.rstrip().endswith(word):
                return half
    return ""


def is_under_a_day(unit: str) -> bool:
    """Whether a word is for hours, minutes or seconds, however it is shortened or inflected."""
    languages = () if unit.startswith("day") else (*ENGLISH, *OTHERS.split())
    return any(unit[:3] in _vocabulary(language).under_a_day for language in languages)


@cache
def _vocabulary(language: str) -> Vocabulary:
    from babel import Locale
    from babel.units import format_unit

    locale = Locale.parse(language)
    forms = [(use, width) for use in ("format", "stand-alone") for width in ("wide", "abbreviated")]
    months = {
        max(words(name), key=len): month  # Catalan has `de gener`
        for use, width in forms
        for month, name in locale.months[use][width].items()
        if not any(map(str.isdigit, name))
    }
    weekdays = (name for use, width in forms for name in locale.days[use][width].values())
    units = (format_unit(2, f"duration-{u}", locale=locale) for u in ("hour", "minute", "second"))
    periods = locale.day_periods["format"]["abbreviated"]
    return Vocabulary(
        months,
        {word for name in weekdays for word in words(name)},
        {periods["am"]: "a", periods["pm"]: "p"},
        {word[:3] for unit in units for word in words(unit)},
    )
