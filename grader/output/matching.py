"""Match an answer's numbers to those in an output of another form.

Labels decide where they are there. The rest are matched by value, which is fair only while the
output holds few enough other numbers that a right one cannot be a guess.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from msgspec import Struct

from grader.output.answer import Answer, Value, given_numbers
from grader.output.found import Found, text_of
from grader.output.groups import Group, groups
from grader.output.precision import agrees, numbers
from grader.output.tokens import Token

SPARE_UNDER_ONE_LABEL = 2
SPARE_IN_ALL = 200


class Cell(Struct, eq=False):
    """One printed number."""

    number: float
    token: Token
    group: Group
    position: int


class Matching:
    def __init__(
        self,
        answer: Answer,
        wanted: list[Token],
        tokens: list[Token],
        text: str,
        synonyms: Mapping[str, str],
    ) -> None:
        self.wanted, self.text = wanted, text
        self.values = {i: v for i, v in enumerate(answer.values) if v.numeric and v.items}
        given = given_numbers(wanted, answer.values)
        self.expected = groups(wanted, answer.text, given)
        self.keys = [group.key for group in self.expected]
        self.chosen: dict[int, list[Cell]] = {}
        self.guessed: set[int] = set()
        self.cells: list[Cell] = []
        self.by_key: dict[str, list[list[Cell]]] = {}
        wording = {_context(wanted, index) for index in given}
        skipped = [i for i in range(len(tokens)) if given and _context(tokens, i) in wording]
        for group in groups(tokens, text, frozenset(skipped)):
            start = len(self.cells)
            for token in (tokens[index] for index in group.tokens):
                for number in token.numbers:
                    self.cells.append(Cell(number, token, group, len(self.cells)))
            key = group.key if group.key in self.keys else synonyms.get(group.key, group.key)
            self.by_key.setdefault(key, []).append(self.cells[start:])

    def found(self, like: Sequence[Found]) -> dict[int, Found]:
        """`like` is what was found in the same script's output on other data."""
        self._by_label()
        # Labels such as beta1 and beta2, counted from one, clash with the answer's.
        in_order = _deal(self.values, self.cells) if self._open() else {}
        if in_order and all(_fits(in_order[index], v) for index, v in self.values.items()):
            self.chosen = in_order
        self._by_value()
        # What is left is wrong, but feedback needs to know which numbers were meant.
        for index in self._open():
            start, total = like[index].place if like else (0, 0)
            if total and total == len(self.cells):
                self.chosen[index] = self.cells[start : start + len(like[index].items or ())]
        self.chosen |= _deal(self._open(), self._spare())
        for index, value in self._open().items():
            group = next((g for g in self.expected if value.span[0] in g.tokens), None)
            alone = group and group.key and len(group.tokens) <= value.span[1] - value.span[0]
            if group and alone and len(runs := self.by_key.get(group.key, [])) == 1:
                self.chosen[index] = runs[0]
        return {index: self._describe(index) for index in self.values}

    def _open(self) -> dict[int, Value]:
        return {index: value for index, value in self.values.items() if index not in self.chosen}

    def _spare(self) -> list[Cell]:
        claimed = {cell for run in self.chosen.values() for cell in run}
        return [cell for cell in self.cells if cell not in claimed]

    def _by_label(self) -> None:
        starting = {value.span[0]: index for index, value in self.values.items()}
        for position, group in enumerate(self.expected):
            size = sum(len(self.wanted[at].numbers) for at in group.tokens)
            runs = [run for run in self.by_key.get(group.key, []) if len(run) == size and group.key]
            if (repeats := self.keys.count(group.key)) > 1:
                runs = [runs[self.keys[:position].count(group.key)]] if len(runs) == repeats else []
            offset = 0
            for at in group.tokens if runs else ():
                if (index := starting.get(at)) is not None:
                    tries = [run[offset : offset + len(self.values[index].items)] for run in runs]
                    self.chosen[index] = tries[-1]
                    if _are_guesses(tries, self.values[index]):
                        self.guessed.add(index)
                offset += len(self.wanted[at].numbers)

    def _by_value(self) -> None:
        matched = []
        for index, value in sorted(self._open().items(), key=lambda pair: -len(pair[1].items)):
            if run := _search(value, self._spare()):
                self.chosen[index] = run
                matched.append(index)
        spare = self._spare()
        self.guessed.update(i for i in matched if _has_rivals(self.chosen[i][0], spare, self.keys))

    def _describe(self, index: int) -> Found:
        if not (run := self.chosen.get(index)):
            return Found()
        token, right = run[0].token, self.wanted[self.values[index].span[0]]
        whole = len(run) >= len(token.numbers)
        return Found(
            tuple(cell.number for cell in run),
            text_of([token, run[-1].token], self.text) if whole else repr(run[0].number),
            guessed=index in self.guessed,
            plain=(token.kind, token.rows) == (right.kind, right.rows) and not token.wrapped,
            place=(run[0].position, len(self.cells)),
        )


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


def _has_rivals(cell: Cell, spare: list[Cell], keys: list[str]) -> bool:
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
