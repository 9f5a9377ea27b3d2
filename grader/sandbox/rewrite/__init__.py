"""Prepare a student's script so that it can be run on data other than what is typed into it.

This runs in the confined child, so it uses the standard library alone. Each place that may hold
the data is wrapped in a call that returns either the value as written or its replacement, so one
compilation serves every data set and every way of reading the script.
"""

import ast
from collections.abc import Callable
from functools import partial
from types import CodeType
from typing import Any

from grader.sandbox.rewrite import replace
from grader.sandbox.rewrite.habits import habits
from grader.sandbox.rewrite.readings import readings
from grader.sandbox.rewrite.remedies import remedies
from grader.sandbox.rewrite.sites import Item, find_sites
from grader.sandbox.rewrite.survey import Place, Survey
from grader.sandbox.rewrite.uses import uses

HOOK = "__swap__"
MOST_LITERALS = 2000


class Script:
    """A parsed script with its modules.

    `probe` has the visible `data` by name, any `answers` that merely rearrange it, and the dotted
    `names` whose use is to be reported.
    """

    def __init__(
        self, source: bytes, modules: dict[str, bytes], probe: dict[str, Any], filename: str
    ) -> None:
        main = ast.parse(source, filename)
        self._modules = modules
        self._trees = {}
        for path, text in modules.items():
            try:
                self._trees[path] = ast.parse(text, path)
            except (SyntaxError, ValueError, RecursionError):
                continue  # As under plain Python, this matters only if the module is imported.

        self._items = {name: Item(name, value) for name, value in probe.get("data", {}).items()}
        survey = Survey()
        survey.read(main)
        loops = [(loop.lineno, loop.end_lineno) for loop in survey.loops]
        for tree in self._trees.values():
            survey.read(tree)
        self._sites = find_sites(survey, list(self._items.values()), probe.get("answers", ()))
        self._checks, self._remedies = survey.checks, list(remedies(survey))
        ways = readings(self._sites, has_checks=bool(survey.checks))
        swapped = {leaf for index in ways[0]["sites"] for leaf in self._sites[index].leaves}
        literals = [leaf.value for leaf in survey.leaves if leaf not in swapped] + survey.quoted
        self.facts = {
            "readings": ways,
            "swappable": bool(self._sites),
            "firm": sorted({site.item.name for site in self._sites if site.firm}),
            "retyped": {site.item.name: site.line for site in self._sites if site.retyped},
            "literals": [value for value in literals[:MOST_LITERALS] if abs(value) < 1e300],
            "loops": loops[:MOST_LITERALS],
            "habits": habits(survey, {site.places[0].target for site in self._sites}),
            "remedies": {name: at.get().lineno for name, at, _ in reversed(self._remedies)},
            "uses": uses(main, list(self._trees.values()), probe.get("names", ())),
        }

        places = [place for site in self._sites for place in site.places]
        places += [place for place, _ in self._checks] + [place for _, place, _ in self._remedies]
        for place in dict.fromkeys(places):
            _hook(place)
        self.code: CodeType = compile(main, filename, "exec", dont_inherit=True)

    def module_code(self, path: str, filename: str) -> CodeType:
        module = self._trees.get(path) or self._modules[path]
        code: CodeType = compile(module, filename, "exec", dont_inherit=True)
        return code

    def begin(self, swap: dict[str, Any]) -> dict[str, Any]:
        """The builtins for a run on `swap["data"]`, read as `swap["reading"]` of the facts.

        `swap["remedy"]` names a habit to undo.
        """
        changes: dict[int, Callable[[Any], Any]] = {}
        if "data" in swap:
            reading = self.facts["readings"][swap["reading"]]  # type: ignore[index]
            changes = replace.changes([self._sites[i] for i in reading["sites"]], swap["data"])
            if reading["unchecked"]:
                changes.update((place.key, partial(_always, to)) for place, to in self._checks)
        changes.update(
            (at.key, how) for name, at, how in self._remedies if name == swap.get("remedy")
        )
        return {HOOK: lambda key, value: changes[key](value) if key in changes else value}


def _always(result: object, _: object) -> object:
    return result


def _hook(place: Place) -> None:
    node = place.get()
    name, key = ast.Name(HOOK, ast.Load()), ast.Constant(place.key)
    call = ast.Call(name, [key, node], [])
    for new in (name, key, call):
        ast.copy_location(new, node)
    place.set(call)
