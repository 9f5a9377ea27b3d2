"""The edits that an experiment may ask for. Each is a kind, which one of that kind, and a value.

| Kind | Which | What it does |
| --- | --- | --- |
| `number` | One of the facts' `literals` | Puts the value in place of the typed number |
| `range` | One of `ranges` | Adds the value to everything that the range gives |
| `branch` | One of `branches` | Makes an `if` take the value as its test |
| `remedy` | A name in `remedies` | Undoes that habit. The value is a multiple of the steps |
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from grader.instrument import replace
from grader.instrument.remedies import remedies
from grader.instrument.sites import Site
from grader.instrument.survey import Place, Survey

MOST_OF_A_KIND = 5000

Change = Callable[[Any], Any]
"""From the value as written to the value to use."""


class Edits:
    def __init__(self, survey: Survey, sites: Sequence[Site], rows: int) -> None:
        firm = [site for site in sites if site.firm]
        data = {leaf for site in firm for leaf in site.leaves}
        swapped = {site.places[0].get() for site in firm}
        leaves = (leaf for leaf in survey.leaves + survey.quoted + survey.sizes if leaf not in data)
        self._literals = [leaf for leaf in leaves if abs(leaf.value) < 1e300][:MOST_OF_A_KIND]
        self._ranges = [at for at in survey.ranges[:MOST_OF_A_KIND] if at.get() not in swapped]
        self._branches = survey.branches[:MOST_OF_A_KIND]
        self._remedies = list(remedies(survey, rows))
        self._line = survey.line

    def facts(self) -> dict[str, Any]:
        """What can be edited, each with its line."""
        return {
            "literals": [(leaf.value, self._line(leaf.place)) for leaf in self._literals],
            "ranges": list(map(self._line, self._ranges)),
            "branches": list(map(self._line, self._branches)),
            "remedies": {name: self._line(at) for name, at, _ in reversed(self._remedies)},
        }

    def places(self) -> list[Place]:
        remedied = [place for _, place, _ in self._remedies]
        return [leaf.place for leaf in self._literals] + self._ranges + self._branches + remedied

    def changes(self, edits: Sequence[tuple[str, Any, Any]]) -> dict[Place, Change]:
        found: dict[Place, Change] = {}
        numbers = []
        for kind, which, value in edits:
            if kind == "number":
                numbers.append((self._literals[which], value))
            elif kind == "range":
                found[self._ranges[which]] = partial(_shifted, value)
            elif kind == "branch":
                found[self._branches[which]] = always(value)
            else:
                given = () if value is None else (value,)
                found.update(
                    (at, partial(how, *given)) for name, at, how in self._remedies if name == which
                )
        return found | replace.typed_numbers(numbers)


def always(result: object) -> Change:
    return lambda _: result


def _shifted(offset: float, values: Any) -> Any:
    if isinstance(values, range):
        return [value + offset for value in values[:1_000_000]]
    return values + offset
