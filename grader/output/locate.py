"""Find each of an answer's values in what a script printed."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from grader.output.answer import Answer, Items, Value, given_numbers
from grader.output.groups import Group, groups, key_of
from grader.output.precision import agrees, numbers
from grader.output.tokens import Token, items, normalised, tokenize

SPARE_UNDER_ONE_LABEL = 2
SPARE_IN_ALL = 200
"""Past these counts of other numbers, finding the right one among them proves nothing."""
FRACTION = re.compile(r"(?<![\w.])(\d{1,40})/([1-9]\d{0,39})(?![\w./])")


class Found(Struct, frozen=True):
    items: Items | None = None
    text: str = ""
    guessed: bool = False
    """Several different values were printed for it."""
    plain: bool = True
    """Printed as the answer prints it, with no other wrapping."""


class Printed(Struct, frozen=True):
    found: tuple[Found, ...]
    same_form: bool


class Cell(Struct, eq=False):
    """One printed number."""

    number: float
    token: Token
    group: Group


def locate(answer: Answer, stdout: str, synonyms: Mapping[str, str] = {}) -> Printed:
    """`synonyms` maps the keys of other labels to those of the answer, as `slope` to `beta1`."""
    text = normalised(stdout)
    wanted = _tokens(answer.text)
    tokens = wanted if text == answer.text else tokenize(text)
    if tokens is wanted or _same_form(wanted, tokens, answer.values):
        spans = (tokens[slice(*value.span)] for value in answer.values)
        return Printed(tuple(Found(items(own), _text(own, text)) for own in spans), True)
    if "/" in text and "/" not in answer.text:
        text = FRACTION.sub(lambda match: repr(int(match[1]) / int(match[2])), text)
        tokens = tokenize(text)
    found = _numbers(answer, wanted, tokens, text, synonyms)
    for index, value in enumerate(answer.values):
        if index not in found:
            found[index] = _words(value, wanted, tokens, text)
    return Printed(tuple(found[index] for index in range(len(found))), False)


def disagreement(answer: Answer, stdout: str) -> str:
    """How an author's output differs from an answer. Empty if it says the same."""
    printed = locate(answer, stdout)
    for value, found in zip(answer.values, printed.found, strict=True):
        if not agrees(found.items, value.items, value.places):
            seen = f"not {found.text}" if found.items else "and that is missing"
            return " ".join(f"`{value.label}` should be {value.text}, {seen}".split())[:300]
    return "" if printed.same_form else f"it should read {answer.text[:300]!r}"


_tokens = lru_cache(maxsize=256)(tokenize)


def _text(tokens: Sequence[Token], text: str) -> str:
    return text[tokens[0].start : tokens[-1].end] if tokens else ""


def _same_form(wanted: list[Token], tokens: list[Token], values: Sequence[Value]) -> bool:
    if len(wanted) != len(tokens):
        return False
    spanned = {index for value in values for index in range(*value.span)}
    for index, (right, seen) in enumerate(zip(wanted, tokens, strict=True)):
        if right.gap != seen.gap or right.kind != seen.kind or seen.wrapped > right.wrapped:
            return False
        if right.kind == "array" and (right.rows, len(right.numbers)) != (
            seen.rows,
            len(seen.numbers),
        ):
            return False
        is_wording = right.kind == "mark" or (right.kind == "word" and index not in spanned)
        if is_wording and right.text != seen.text:
            return False
    return True


def _words(value: Value, wanted: list[Token], tokens: list[Token], text: str) -> Found:
    """A value that is not just numbers: what follows its label, or else a line of its own."""
    if value.span == (0, len(wanted)):
        return Found(items(tokens), text) if tokens else Found()
    label = key_of(value.label)
    lines: list[list[Token]] = [[]]
    for token in tokens:
        lines.append([]) if token.kind == "newline" else lines[-1].append(token)
    rests = [
        line[at + 1 :]
        for line in lines
        for at, token in enumerate(line[:40])
        if token.text in (":", "=") and key_of(_text(line[:at], text)) == label
    ]
    size = len(value.items)
    if value.span[1] < len(wanted) and wanted[value.span[1]].kind != "newline":
        rests = [[token for token in rest if token.kind != "mark"][:size] for rest in rests]
    if not rests:
        # Under another label, the value must end a line that no other line rivals.
        ends = [line for line in lines if agrees(items(line)[-size:], value.items, value.places)]
        alike = [line for line in lines if ends and items(line)[:-size] == items(ends[0])[:-size]]
        if len(ends) == len(alike) == 1 and _is_alone(ends[0], size):
            return Found(items(ends[0])[-size:], _text(ends[0], text))
        return Found()
    guessed = len({items(rest) for rest in rests}) > 1
    return Found(items(rests[-1]), _text(rests[-1], text), guessed)


def _is_alone(line: list[Token], size: int) -> bool:
    """Whether just `size` items follow the line's label, so that `not prime` is not `prime`."""
    colons = [at for at, token in enumerate(line) if token.text in (":", "=", "is")]
    return len(items(line[colons[-1] + 1 :] if colons else line)) == size


def _numbers(
    answer: Answer, wanted: list[Token], tokens: list[Token], text: str, synonyms: Mapping[str, str]
) -> dict[int, Found]:
    """Match numeric values by label where the labels are there, and by value where not."""
    values = {i: value for i, value in enumerate(answer.values) if value.numeric and value.items}
    given = given_numbers(wanted, answer.values)
    wording = {_context(wanted, index) for index in given}
    skipped = frozenset(i for i in range(len(tokens)) if given and _context(tokens, i) in wording)
    printed = groups(tokens, text, skipped)
    cells = {
        id(group): [Cell(n, tokens[i], group) for i in group.tokens for n in tokens[i].numbers]
        for group in printed
    }
    every = [cell for group in printed for cell in cells[id(group)]]
    by_key: dict[str, list[list[Cell]]] = {}
    expected = groups(wanted, answer.text, given)
    keys = [group.key for group in expected]
    for group in printed:
        key = group.key if group.key in keys else synonyms.get(group.key, group.key)
        by_key.setdefault(key, []).append(cells[id(group)])

    chosen: dict[int, list[Cell]] = {}
    guessed: set[int] = set()
    first_token = {value.span[0]: index for index, value in values.items()}
    for position, group in enumerate(expected):
        size = sum(len(wanted[index].numbers) for index in group.tokens)
        runs = [run for run in by_key.get(group.key, []) if len(run) == size and group.key]
        if keys.count(group.key) > 1:
            nth = keys[:position].count(group.key)
            runs = [runs[nth]] if len(runs) == keys.count(group.key) else []
        offset = 0
        for at in group.tokens if runs else ():
            if (index := first_token.get(at)) is not None:
                tries = [run[offset : offset + len(values[index].items)] for run in runs]
                chosen[index] = tries[-1]
                if _are_guesses(tries, values[index]):
                    guessed.add(index)
            offset += len(wanted[at].numbers)

    # Labels such as beta1 and beta2, counted from one, clash with the answer's.
    in_order = _deal(values, every) if len(chosen) < len(values) else {}
    if in_order and all(_fits(in_order[index], value) for index, value in values.items()):
        chosen = in_order
    claimed = {cell for run in chosen.values() for cell in run}
    by_value = []
    for index in sorted(values.keys() - chosen.keys(), key=lambda i: -len(values[i].items)):
        if run := _search(values[index], [cell for cell in every if cell not in claimed]):
            chosen[index] = run
            claimed.update(run)
            by_value.append(index)
    spare = [cell for cell in every if cell not in claimed]
    guessed.update(i for i in by_value if _has_rivals(chosen[i][0], values[i], spare, keys))
    chosen |= _deal({i: value for i, value in values.items() if i not in chosen}, spare)

    found = dict.fromkeys(values, Found())
    for index, run in chosen.items():
        token, right = run[0].token, wanted[values[index].span[0]]
        plain = (token.kind, token.rows) == (right.kind, right.rows) and not token.wrapped
        whole = len(run) >= len(token.numbers)
        shown = _text([token, run[-1].token], text) if whole else repr(run[0].number)
        found[index] = Found(tuple(cell.number for cell in run), shown, index in guessed, plain)
    return found


def _context(tokens: list[Token], index: int) -> tuple[object, ...]:
    before = tokens[index - 1].text.strip() if index else ""
    return before, tokens[index].numbers, "".join(t.text for t in tokens[index + 1 : index + 2])


def _fits(run: Sequence[Cell], value: Value) -> bool:
    return agrees(tuple(cell.number for cell in run), value.items, value.places)


def _deal(values: dict[int, Value], cells: list[Cell]) -> dict[int, list[Cell]]:
    """The cells shared out in order, if there are exactly enough."""
    if len(cells) != sum(len(value.items) for value in values.values()):
        return {}
    rest = iter(cells)
    return {index: [next(rest) for _ in value.items] for index, value in values.items()}


def _search(value: Value, cells: list[Cell]) -> list[Cell]:
    size = len(value.items)
    starts = [
        start
        for start, cell in enumerate(cells)
        if agrees((cell.number,), value.items[:1], value.places)
    ]
    # A number that stands alone is a likelier answer than one inside a printed array.
    starts.sort(key=lambda start: len(cells[start].token.numbers) != size)
    runs = (cells[start : start + size] for start in starts[:SPARE_IN_ALL])
    return next((run for run in runs if _fits(run, value)), [])


def _are_guesses(tries: list[list[Cell]], value: Value) -> bool:
    """Whether differing values under one label are anything but an iteration's progress."""
    last = tuple(cell.number for cell in tries[-1])
    if all(agrees(tuple(c.number for c in run), last, value.places) for run in tries[:-1]):
        return False
    errors = [
        max(abs(cell.number - right) for cell, right in zip(run, numbers(value.items), strict=True))
        for run in tries
    ]
    later = errors[len(errors) // 2 :]
    settling = all(b <= a + 10.0**-value.places for a, b in pairwise(later))
    return not (len(tries) > 3 and settling and errors[-2] <= max(errors) / 4)


def _has_rivals(cell: Cell, value: Value, spare: list[Cell], keys: list[str]) -> bool:
    stem = cell.group.key.rstrip("0123456789")
    rivals = [
        other
        for other in spare
        if (
            other.group is cell.group
            or (other.group.key.rstrip("0123456789") == stem and other.token.kind == "number")
        )
        and not any(agrees((other.number / scale,), (cell.number,), 2) for scale in (1, 100))
    ]
    if cell.group.key and cell.group.key in keys:
        return any(rival.group.key == cell.group.key for rival in rivals)
    return len(rivals) > SPARE_UNDER_ONE_LABEL or len(spare) > SPARE_IN_ALL
