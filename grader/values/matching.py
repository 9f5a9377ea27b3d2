"""Match an answer's numbers to those in an output of another form.

Labels decide where they are there. The rest are matched by value. Whether a number found in that
way was a guess is settled later, by comparing its places in several runs.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, islice, pairwise, takewhile
from math import isfinite

from msgspec import Struct

from grader.values.answer import Answer, Items, Value, given_numbers
from grader.values.found import Found, Place, text_of
from grader.values.groups import OPERATORS, Group, groups, key_of
from grader.values.precision import agrees, is_coarse, numbers, tolerance
from grader.values.tokens import Token

MOST_SPARE = 2
"""Other numbers, among which a right one is still not likely to be there by chance."""
MOST_NEAR = 200
WIDEST_TABLE = 8


class Cell(Struct, eq=False):
    """One printed number."""

    number: float
    token: Token
    at: int
    """The token's index."""
    group: Group
    position: int
    """Among all the output's numbers."""
    nth: int
    """Among those under its label."""


class Matching:
    def __init__(
        self,
        answer: Answer,
        wanted: list[Token],
        tokens: list[Token],
        text: str,
        synonyms: Mapping[str, str],
    ) -> None:
        self.wanted, self.tokens, self.text = wanted, tokens, text
        self.values = {i: v for i, v in enumerate(answer.values) if v.numeric and v.items}
        given = given_numbers(wanted, answer.values)
        self.expected = groups(wanted, answer.text, given)
        self.keys = {group.key for group in self.expected}
        self.chosen: dict[int, list[Cell]] = {}
        self.labelled: set[int] = set()
        self.rivals: dict[int, list[list[Cell]]] = {}
        self.elsewhere: dict[int, frozenset[Items]] = {}
        self.matches: dict[int, list[list[Cell]]] = {}
        """For each value that is right, every run of numbers that might be it."""
        self.under: dict[str, list[Cell]] = {}
        self.cells: list[Cell] = []
        self.by_key: dict[str, list[list[Cell]]] = {}
        wording = {_context(wanted, index) for index in given}
        skipped = [i for i in range(len(tokens)) if given and _context(tokens, i) in wording]
        # Where the answer itself has a value before `=`, that is not a student's working.
        working = groups(wanted, answer.text, given, working=True) == self.expected
        for group in groups(tokens, text, frozenset(skipped), working):
            start = len(self.cells)
            under = self.under.setdefault(group.key, [])
            for at in group.tokens:
                for number in tokens[at].numbers:
                    under.append(Cell(number, tokens[at], at, group, len(self.cells), len(under)))
                    self.cells.append(under[-1])
            key = group.key if group.key in self.keys else synonyms.get(group.key, group.key)
            self.by_key.setdefault(key, []).append(self.cells[start:])
        self._groups = {at: group for group in self.expected for at in group.tokens}
        self._alike: dict[str, list[Group]] = {}
        for group in self.expected:
            self._alike.setdefault(group.key, []).append(group)
        if {"intercept", "slope"} <= synonyms.keys():
            self._read_equation(synonyms["intercept"], synonyms["slope"])

    def _read_equation(self, intercept: str, slope: str) -> None:
        """In `y = 1.8x + 1.3`, the x says which number is which."""
        for run in [run for runs in self.by_key.values() for run in runs if len(run) == 2]:
            by_term = {len(_term(self.tokens, cell.at)): cell for cell in run}
            is_sum = "+" in (token.text for token in self.tokens[run[0].at : run[1].at])
            if is_sum and by_term.keys() == {0, 1}:
                self.by_key.setdefault(intercept, [[by_term[0]]])
                self.by_key.setdefault(slope, [[by_term[1]]])

    def found(self, like: Sequence[Found]) -> dict[int, Found]:
        """`like` is what was found in the same script's output on other data."""
        abridged = self._by_label()
        # Labels such as beta1 and beta2, counted from one, clash with the answer's.
        in_order = _deal(self.values, self.cells) if self._open() else {}
        if in_order and all(_fits(in_order[index], v) for index, v in self.values.items()):
            self.chosen, self.rivals, self.elsewhere, self.matches = in_order, {}, {}, {}
        self._by_value()
        # What is left is wrong, but feedback needs to know which numbers were meant.
        self.labelled |= abridged.keys() - self.chosen.keys()
        self.chosen = abridged | self.chosen
        for index in self._open() if like else ():
            if run := self._as_before(like[index]):
                self.chosen[index] = run
        self.chosen |= _deal(self._open(), self._spare())
        for index, value in self._open().items():
            group = self._group_of(index)
            alone = group.key and len(group.tokens) <= value.span[1] - value.span[0]
            if alone and len(runs := self.by_key.get(group.key, [])) == 1:
                self.chosen[index] = runs[0]
                self.labelled.add(index)
                if len(value.items) == 1 and runs[0] and runs[0][0].token.kind == "number":
                    self.rivals[index] = [[cell] for cell in runs[0][1:]]
        spare = self._spare()
        return {index: self._describe(index, spare) for index in self.values}

    def _as_before(self, before: Found) -> list[Cell]:
        """The numbers at the last place where another run had a value."""
        for key, nth in sorted(before.places, key=lambda place: (place[0] is None, -place[1])):
            cells = self.cells if key is None else self.under.get(key, [])
            if -len(cells) <= nth < 0:
                start = cells[nth].position
                return self.cells[start : start + len(before.items or ())]
        return []

    def _open(self) -> dict[int, Value]:
        return {index: value for index, value in self.values.items() if index not in self.chosen}

    def _spare(self) -> list[Cell]:
        claimed = {cell for run in self.chosen.values() for cell in run}
        return [cell for cell in self.cells if cell not in claimed]

    def _by_label(self) -> dict[int, list[Cell]]:
        """Gives the values that are labelled only in short, and may be in full elsewhere."""
        abridged = {}
        starting = {value.span[0]: index for index, value in self.values.items()}
        for group in self.expected:
            runs, offset = self._runs_for(group), 0
            for at in group.tokens if runs else ():
                if (index := starting.get(at)) is not None:
                    value = self.values[index]
                    tries = [run[offset : offset + len(value.items)] for run in runs]
                    right = [run for run in tries if _fits(run, value)]
                    wrong = [run for run in tries if not _restates(run, value)]
                    if not (right or wrong):
                        abridged[index] = tries[-1]
                    else:
                        self.labelled.add(index)
                        self.chosen[index] = own = (right or wrong)[-1]
                        self.matches[index] = right
                        if not _is_progress(tries, value):
                            others = [run for run in wrong if _items(run) != _items(own)]
                            self.rivals[index] = [r for r in others if self._together(r, own)]
                            apart = (run for run in others if not self._together(run, own))
                            self.elsewhere[index] = frozenset(map(_items, apart))
                offset += len(self.wanted[at].numbers)
        return abridged

    def _together(self, one: list[Cell], other: list[Cell]) -> bool:
        """Whether no heading, such as `After training`, stands between two runs of numbers."""
        first, last = sorted((one[0].group.line, other[0].group.line))
        return bisect_left(self._headings, first) == bisect_left(self._headings, last)

    @cached_property
    def _headings(self) -> list[int]:
        """The lines that have words and no numbers."""
        kinds: list[set[str]] = [set()]
        for token in self.tokens:
            if token.kind == "newline":
                kinds.append(set())
            else:
                kinds[-1].add(token.kind)
        return [line for line, own in enumerate(kinds) if own - {"mark"} == {"word"}]

    def _runs_for(self, group: Group) -> list[list[Cell]]:
        """The printed groups that claim to be an expected one, with their numbers in its order."""
        size = sum(len(self.wanted[at].numbers) for at in group.tokens)
        terms = [_term(self.wanted, at) for at in group.tokens]
        if len(set(terms)) == size > 1:  # a polynomial, whose terms may come in any order
            for run in (run for runs in self.by_key.values() for run in runs if len(run) == size):
                by_term = {_term(self.tokens, cell.at): cell for cell in run}
                if by_term.keys() == set(terms):
                    return [[by_term[term] for term in terms]]
        runs = [run for run in self.by_key.get(group.key, []) if len(run) == size and group.key]
        alike = self._alike[group.key]
        if len(alike) > 1:
            nth = bisect_left(alike, group.tokens, key=lambda other: other.tokens)
            return [runs[nth]] if len(runs) == len(alike) else []
        # A line in just the expected form is the answer, and the others only mention it.
        form = _line_form(self.wanted, group.tokens[0])
        exact = [run for run in runs if _line_form(self.tokens, run[0].at) == form]
        return exact or [run for run in runs if not self._is_aside(run[-1])]

    def _is_aside(self, cell: Cell) -> bool:
        """As the numbers are in `R^2: 90%` and `prediction: 8 hours give 12.45`."""
        after = self.tokens[cell.at + 1 : cell.at + 2]
        following = self.cells[cell.position + 1 : cell.position + 2]
        is_last = not following or following[0].group.line != cell.group.line
        if not after or len(self.cells) == sum(len(value.items) for value in self.values.values()):
            return False
        is_count = cell.token.text.isdigit() and after[0].kind == "word" and not is_last
        return is_count or after[0].text == "%"

    def _by_value(self) -> None:
        matched, claimed = [], {cell for run in self.chosen.values() for cell in run}
        ordered = sorted((c for c in self.cells if isfinite(c.number)), key=lambda c: c.number)
        for index, value in sorted(self._open().items(), key=lambda pair: -len(pair[1].items)):
            before = self.chosen.get(index - 1)
            after = before[0].position if before else -1
            if runs := _search(value, self.cells, ordered, claimed, after):
                self.chosen[index], self.matches[index] = runs[0], runs
                claimed.update(runs[0])
                matched.append(index)
        # Values that have no label of their own on either side are known only by their order.
        for first, second in pairwise(sorted(matched)):
            one, other = self.chosen[first][0], self.chosen[second][0]
            key = self._group_of(first).key
            unnamed = key == self._group_of(second).key and one.group.key == other.group.key
            if unnamed and one.position > other.position:
                for index in (i for i in matched if self._group_of(i).key == key):
                    del self.chosen[index], self.matches[index]
                matched = [index for index in matched if index in self.chosen]
                break
        for first, second in combinations(matched[:20], 2):
            if self._is_labelled_as(first, second) and self._is_labelled_as(second, first):
                self.chosen[first], self.chosen[second] = self.chosen[second], self.chosen[first]
                self.matches[first] = self.matches[second] = []

    def _group_of(self, index: int) -> Group:
        return self._groups.get(self.values[index].span[0]) or Group("", "", [], 0)

    def _is_labelled_as(self, index: int, other: int) -> bool:
        """Whether a value's number stands under a rewording of another's label, and not its own."""
        key = self.chosen[index][0].group.key
        own, theirs = (self._group_of(i).key for i in (index, other))
        return len(theirs) > 2 and theirs in key and own not in key

    def _describe(self, index: int, spare: list[Cell]) -> Found:
        if not (run := self.chosen.get(index)):
            return Found()
        token, right = run[0].token, self.wanted[self.values[index].span[0]]
        whole = len(run) >= len(token.numbers)
        rivals, matches = self.rivals.get(index, []), self.matches.get(index)
        is_by_value = bool(matches) and index not in self.labelled
        if is_by_value and run[0].group.key and run[0].group.key == self._group_of(index).key:
            # As in `R^2: 0.1 0.9`
            beside = ([cell] for cell in spare if cell.group is run[0].group)
            rivals = [other for other in beside if not _repeats(other[0], run)]
        return Found(
            _items(run),
            text_of([token, run[-1].token], self.text) if whole else repr(run[0].number),
            labelled=index in self.labelled,
            rivals=frozenset(map(_items, rivals)),
            elsewhere=self.elsewhere.get(index, frozenset()),
            crowded=is_by_value and _is_crowded(run, spare),
            places=frozenset(p for each in matches or [run] for p in self._places(each[0])),
            plain=(token.kind, token.rows) == (right.kind, right.rows) and not token.wrapped,
        )

    def _places(self, cell: Cell) -> Iterator[Place]:
        """Counted from each end, since a log before or after it may be of any length."""
        key = cell.group.key
        yield from ((None, cell.position), (None, cell.position - len(self.cells)))
        yield from ((key, cell.nth), (key, cell.nth - len(self.under[key])))


def _context(tokens: list[Token], index: int) -> tuple[object, ...]:
    before, after = tokens[max(0, index - 1) : index], tokens[index + 1 : index + 2]
    around = (
        "".join("#" if t.numbers else t.text.strip() for t in side) for side in (before, after)
    )
    return tokens[index].numbers, *around


def _term(tokens: list[Token], at: int) -> str:
    """What a coefficient multiplies, such as `x2` for `0.02 * x**2`."""
    after = [token for token in tokens[at + 1 : at + 3] if token.text not in OPERATORS - {"+", "-"}]
    return key_of(after[0].text) if after and after[0].kind == "word" else ""


def _line_form(tokens: list[Token], at: int) -> list[str]:
    def within(side: Iterable[int]) -> list[str]:
        own = takewhile(lambda token: token.kind != "newline", (tokens[i] for i in side))
        return ["#" if token.numbers else token.text for token in islice(own, 100)]

    return [*within(range(at, -1, -1)), *within(range(at, len(tokens)))]


def _items(run: Sequence[Cell]) -> Items:
    return tuple(cell.number for cell in run)


def _fits(run: Sequence[Cell], value: Value) -> bool:
    return agrees(_items(run), value.items, value.places)


def _restates(run: Sequence[Cell], value: Value) -> bool:
    """Whether these numbers are the value, in full or to fewer places."""
    return _fits(run, value) or is_coarse(_items(run), value.items, value.places, fewest=0)


def _repeats(other: Cell, run: Sequence[Cell]) -> bool:
    """Whether a number is one of these again, perhaps shortened or as a percentage."""
    shares = (other.number, other.number / 100)
    return any(agrees((share,), (cell.number,), 2) for cell in run for share in shares)


def _deal(values: dict[int, Value], cells: list[Cell]) -> dict[int, list[Cell]]:
    """The cells shared out in order, if there are exactly enough."""
    if len(cells) != sum(len(value.items) for value in values.values()):
        return {}
    rest = iter(cells)
    return {index: [next(rest) for _ in value.items] for index, value in values.items()}


def _search(
    value: Value, cells: list[Cell], ordered: list[Cell], claimed: set[Cell], after: int
) -> list[list[Cell]]:
    """The runs of unclaimed numbers that are the value, in a row or down a column of a table.

    The likeliest is first. `after` is the position of the value before this one.
    """
    size, (first, *_) = len(value.items), numbers(value.items)
    reach = tolerance(first, value.places)
    low = bisect_left(ordered, first - reach, key=lambda cell: cell.number)
    near = takewhile(lambda cell: cell.number <= first + reach, ordered[low : low + MOST_NEAR])

    def doubt(cell: Cell) -> tuple[bool, bool, bool, int]:
        """The likeliest goes on from the last value in its array, or else stands alone."""
        before = cells[cell.position - 1]
        goes_on = before in claimed and before.token is cell.token
        return not goes_on, len(cell.token.numbers) != size, cell.position < after, cell.position

    starts = sorted(near, key=doubt)
    steps = range(1, WIDEST_TABLE + 1 if size > 1 else 2)
    runs = (cells[c.position : c.position + size * step : step] for step in steps for c in starts)
    return [run for run in runs if claimed.isdisjoint(run) and _fits(run, value)]


def _is_progress(tries: list[list[Cell]], value: Value) -> bool:
    """Whether differing values under one label are the steps of an iteration that settles."""
    last = _items(tries[-1])
    gaps = [
        max(abs(cell.number - end) for cell, end in zip(run, numbers(last), strict=True))
        for run in tries[:-1]
    ]
    is_last = _fits(tries[-1], value) or not any(_fits(run, value) for run in tries)
    return is_last and len(tries) > 3 and gaps[-1] <= max(gaps) / 4


def _is_crowded(run: list[Cell], spare: list[Cell]) -> bool:
    """Whether a right number stands among enough others that one run cannot vouch for it."""
    own = run[0]
    if len(spare) > MOST_NEAR:
        return True
    others = [other for other in spare if not _repeats(other, run[:1])]
    # Beside an array, as in what `lstsq` returns, other numbers are other things.
    alike = [
        o for o in others if o.token is own.token or o.token.kind == own.token.kind == "number"
    ]
    if any(other.group is own.group for other in alike):
        return True
    # A bare whole number is too easily printed by chance, as by a script that echoes its data.
    most = 0 if not _stem(own.group) and own.token.text.lstrip("-").isdigit() else MOST_SPARE
    return sum(_stem(other.group) == _stem(own.group) for other in alike) > most


def _stem(group: Group) -> str:
    return key_of("".join(group.label.split()[:1])).rstrip("0123456789")
