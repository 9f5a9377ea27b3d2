"""Which other printed numbers cast doubt on one that is right."""

from grader.values.answer import Value
from grader.values.groups import Group, key_of
from grader.values.numerals import Numeral, Numerals, fits, items_of
from grader.values.precision import agrees, is_coarse, numbers

MOST_ALIKE = 2
"""Other numbers under like labels, among which a right one is still not there by chance."""
MOST_IN_ALL = 200


def restates(run: Numerals, value: Value) -> bool:
    """Whether these numbers are the value, in full or to fewer places."""
    return fits(run, value) or is_coarse(items_of(run), value.items, value.places, fewest=0)


def repeats(other: Numeral, run: Numerals) -> bool:
    """Whether a number is one of these again, perhaps shortened or as a percentage."""
    shares = (other.number, other.number / 100)
    return any(agrees((share,), (numeral.number,), 2) for numeral in run for share in shares)


def is_progress(tries: list[Numerals], value: Value) -> bool:
    """Whether differing values under one label are the steps of an iteration that settles."""
    last = items_of(tries[-1])
    gaps = [
        max(abs(numeral.number - end) for numeral, end in zip(run, numbers(last), strict=True))
        for run in tries[:-1]
    ]
    is_last = fits(tries[-1], value) or not any(fits(run, value) for run in tries)
    return is_last and len(tries) > 3 and gaps[-1] <= max(gaps) / 4


def is_crowded(run: Numerals, spare: Numerals) -> bool:
    """Whether a right number stands among enough others that one run cannot vouch for it."""
    own = run[0]
    if len(spare) > MOST_IN_ALL:
        return True
    others = [other for other in spare if not repeats(other, run[:1])]
    # Beside an array, as in what `lstsq` returns, other numbers are other things.
    alike = [
        o for o in others if o.token is own.token or o.token.kind == own.token.kind == "number"
    ]
    if any(other.group is own.group for other in alike):
        return True
    # A bare whole number is too easily printed by chance, as by a script that echoes its data.
    most = 0 if not _stem(own.group) and own.token.text.lstrip("-").isdigit() else MOST_ALIKE
    return sum(_stem(other.group) == _stem(own.group) for other in alike) > most


def _stem(group: Group) -> str:
    return key_of("".join(group.label.split()[:1])).rstrip("0123456789")
