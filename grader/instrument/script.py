"""Prepare a student's code so that it can be run on other data, and with an experiment's edits.

Each place that may change is wrapped in a call that returns either the value as written or its
replacement, so one compilation serves every data set and every way of reading the script.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from types import CodeType
from typing import Any

from grader.errors import UNCOMPILABLE
from grader.instrument import replace
from grader.instrument.broken import failing, parsed_in_pieces
from grader.instrument.edits import Edits, always
from grader.instrument.imports import imports
from grader.instrument.readings import readings
from grader.instrument.sites import Item, find_sites
from grader.instrument.statements import Statements
from grader.instrument.survey import Place, Survey, called
from grader.instrument.uses import uses

HOOK = "__swap__"
MOST_LOOPS = 2000


class Script:
    """A parsed script or notebook, with its modules.

    A notebook has `cells`, each with the line of `source` at which it starts. `probe` has the
    visible `data` by name, any `answers` that merely rearrange it, the most `rows` that other
    data may have, and the dotted `names` whose use is to be watched. With `by_statement`, a
    script's top-level statements become cells. With `recorder`, each is run under a homework's
    recorder. With `trees_only`, nothing is compiled and no facts are gathered.
    """

    code: CodeType
    """A script's code. `begin` may replace it."""
    cells: list[CodeType | Exception] | None = None
    """A notebook's code instead, with the error of each cell that does not compile."""
    statements: Statements | None = None

    def __init__(
        self,
        source: bytes,
        cells: Sequence[tuple[int, str]],
        modules: dict[str, bytes],
        probe: dict[str, Any],
        filename: str,
    ) -> None:
        self._filename, self._modules = filename, modules
        self._compiles = not probe.get("trees_only")
        self._cells = [_parse_cell(line, code, filename) for line, code in cells]
        if "recorder" in probe:
            self._cells = [
                ast.Module([failing(tree, code, line)], [])
                if isinstance(tree, SyntaxError)
                else tree
                for tree, (line, code) in zip(self._cells, cells, strict=True)
            ]
        self._main = [tree for tree in self._cells if isinstance(tree, ast.Module)]
        if not cells:
            parse = parsed_in_pieces if "recorder" in probe else ast.parse
            self._main = [parse(source, filename)]
            if probe.get("by_statement"):
                self._main = [ast.Module([statement], []) for statement in self._main[0].body]
                self._cells = [*self._main, ast.Module([], [])]
        self._trees = {}
        for path, text in modules.items():
            try:
                self._trees[path] = ast.parse(text, path)
            except UNCOMPILABLE:
                continue  # As under plain Python, this matters only if the module is imported.

        survey = Survey()
        for tree in self._main:
            survey.read(tree)
        loops = [(loop.lineno, loop.end_lineno) for loop in survey.loops[:MOST_LOOPS]]
        for tree in self._trees.values():
            survey.read(tree, is_module=True)
        items = [Item(name, value) for name, value in probe.get("data", {}).items()]
        self._sites = find_sites(survey, items, probe.get("answers", ()))
        self._checks = survey.checks
        computable = items if survey.assigned else []
        self._readings = readings(self._sites, computable, has_checks=bool(survey.checks))
        # Their own places, since one of these expressions may be a site as well.
        self._assigned = [Place(p.holder, p.at, p.statement, p.target) for p in survey.assigned]
        self.reached: set[int] = set()
        """Which of the facts' `uses` the current run has evaluated."""
        self._uses: list[tuple[str, int, Place]] = []
        self.facts: dict[str, Any] = {}
        if self._compiles:
            self._edits = Edits(survey, self._sites, probe.get("rows", 0))
            self._uses = uses(self._main, list(self._trees.values()), probe.get("names", ()))
            self.facts = self._facts(survey) | {"loops": loops}

        if "recorder" in probe:
            self.statements = Statements(self._main)
            self.statements.wrap()
        self._hooked: set[Place] = set()
        self._hook([place for site in self._sites for place in site.places])
        self._hook([place for place, _ in self._checks])
        self._compile()

    @property
    def has_cells(self) -> bool:
        return bool(self._cells)

    @property
    def trees(self) -> list[ast.Module]:
        """The script, or each cell that parses, with its hooks."""
        return self._main

    def module_code(self, path: str, filename: str) -> CodeType:
        module = self._trees.get(path) or self._modules[path]
        with self._watching_uses():
            code: CodeType = compile(module, filename, "exec", dont_inherit=True)
        return code

    def begin(self, swap: dict[str, Any]) -> dict[str, Any]:
        """The builtins for a run on `swap["data"]`, under the reading `swap["reading"]`.

        `swap["firm"]` leaves the loose sites as they are. `swap["edits"]` are those of an
        experiment. Few runs have any, so their places are hooked only now.
        """
        changes: dict[int, Callable[[Any], Any]] = {}
        if "data" in swap:
            reading = self._readings[swap["reading"]]
            sites = [self._sites[index] for index in reading.sites]
            sites = [site for site in sites if site.firm or not swap.get("firm")]
            changes = replace.changes(sites, swap["data"])
            if reading.computed and not swap.get("firm"):
                self._hook_later(self._assigned)
                by_value = partial(replace.by_value, reading.computed, swap["data"])
                changes.update((place.key, by_value) for place in self._assigned)
            if reading.unchecked:
                changes.update((place.key, always(to)) for place, to in self._checks)
        if "edits" in swap:
            edited = self._edits.changes(swap["edits"])
            self._hook_later(self._edits.places())
            changes.update((place.key, change) for place, change in edited.items())
        self.reached.clear()
        for index, (*_, place) in enumerate(self._uses):
            changes[place.key] = self._noting(index)
        return {HOOK: lambda key, value: changes[key](value) if key in changes else value}

    def _facts(self, survey: Survey) -> dict[str, Any]:
        return self._edits.facts() | {
            "readings": len(self._readings),
            "sites": {site.item.name: survey.line(site.places[0]) for site in self._sites[::-1]},
            "retyped": {
                s.item.name: survey.line(s.places[0]) for s in self._sites if s.retyped and s.named
            },
            "imports": imports(survey).lines,
            "uses": [(name, line) for name, line, _ in self._uses],
        }

    def _noting(self, index: int) -> Callable[[Any], Any]:
        def note(value: Any) -> Any:
            self.reached.add(index)
            return value

        return note

    def _hook_later(self, places: list[Place]) -> None:
        if not self._hooked.issuperset(places):
            self._hook(places)
            self._compile()

    def _hook(self, places: list[Place]) -> None:
        for place in places:
            if place not in self._hooked:
                self._hooked.add(place)
                _put_hook(place)

    @contextmanager
    def _watching_uses(self) -> Iterator[None]:
        """These hooks do not stay in the trees, where they would hide which function is called."""
        places = dict.fromkeys(place for *_, place in self._uses if place not in self._hooked)
        before = [(place, _put_hook(place)) for place in places]
        try:
            yield
        finally:
            for place, node in reversed(before):
                place.set(node)

    def _compile(self) -> None:
        with self._watching_uses():
            if self._compiles and self.has_cells:
                self.cells = [_compile_cell(tree, self._filename) for tree in self._cells]
            elif self._compiles:
                self.code = compile(self._main[0], self._filename, "exec", dont_inherit=True)


def _put_hook(place: Place) -> ast.expr:
    """Returns the expression that is now inside it."""
    node: ast.expr = place.get()
    name, key = ast.Name(HOOK, ast.Load()), ast.Constant(place.key)
    call = ast.Call(name, [key, node], [])
    # An f-string's own text can give way only to a field.
    whole = ast.FormattedValue(call, -1) if place.quoted else call
    for new in (name, key, call, whole):
        ast.copy_location(new, node)
    place.set(whole)
    return node


def _parse_cell(line: int, code: str, filename: str) -> ast.Module | Exception:
    try:
        tree = ast.parse(code, filename)
    except SyntaxError as error:
        error.filename, error.lineno = filename, (error.lineno or 1) + line - 1
        return error
    except UNCOMPILABLE as error:
        return SyntaxError(str(error), (filename, line, 1, ""))
    if tree.body and isinstance(last := tree.body[-1], ast.Expr) and _is_shown(last, code):
        shell = ast.Name("__jupyter__", ast.Load())
        call = ast.Call(ast.Attribute(shell, "show", ast.Load()), [last.value], [])
        for node in (shell, call.func, call):
            ast.copy_location(node, last.value)
        last.value = call
    return ast.increment_lineno(tree, line - 1)


def _is_shown(last: ast.Expr, code: str) -> bool:
    """Whether a cell's last expression may be an answer. A bare string is a comment."""
    value = last.value
    if isinstance(value, ast.Call) and called(value).startswith(("assert", "print")):
        return False
    if isinstance(value, ast.Constant) and not isinstance(value.value, int | float):
        return False
    after = code.encode().splitlines()[(last.end_lineno or 1) - 1][last.end_col_offset :]
    return not after.lstrip().startswith(b";")


def _compile_cell(tree: ast.Module | Exception, filename: str) -> CodeType | Exception:
    if isinstance(tree, Exception):
        return tree
    try:
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code: CodeType = compile(tree, filename, "exec", flags, dont_inherit=True)
    except UNCOMPILABLE as error:
        return error
    return code
