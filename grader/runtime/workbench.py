"""Run a script over and over inside the child, to find the line at which it goes wrong.

An order either traces the script or tries changes to it. `feedback/faulty_line` decides which, and
has the records for orders and findings. Nothing that these runs print leaves the process.
"""

import gc
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from functools import cached_property, partial
from itertools import count, islice, tee
from types import CodeType
from typing import Any

import numpy

from grader.errors import UNCOMPILABLE
from grader.instrument.nodes import Rewrite
from grader.instrument.outline import Outline, Statement
from grader.instrument.points import Point, points_of
from grader.instrument.quiet_edits import quiet_edits
from grader.instrument.script import Script
from grader.instrument.sight import Observed
from grader.instrument.trial_edit import TrialEdit
from grader.instrument.trial_edits import trial_edits
from grader.runtime import crash
from grader.runtime.amounts import like
from grader.runtime.outputs import Printed
from grader.runtime.reruns import Codes, Hook, Reruns, with_changes
from grader.runtime.settings import Setting
from grader.runtime.shortening import Ran, not_awaited, spare_loops
from grader.runtime.tracer import Tracer
from grader.runtime.wanted import EVERY, IN_TURN, is_given, printed_for, right_values

Changed = dict[int, CodeType | Exception]
"""New code for some of the top-level statements."""
Try = tuple[int, Changed, Callable[[], Hook]]
"""Which quantity or edit it is, its code, and a way to make the hook for one run of it."""

MOST_PARTIAL = 3
MOST_BITS = 10_000


class Workbench:
    def __init__(
        self, script: Script, path: str, afresh: Callable[[], None], *, keeps_to_itself: bool
    ) -> None:
        """`keeps_to_itself` says that all the state of a run is in the script's own variables."""
        is_notebook = script.has_cells
        self._can_resume = keeps_to_itself and not (is_notebook or script.statements)
        self._outline = Outline(script.trees, path)
        self._reruns = Reruns(self._outline, path, afresh, is_notebook=is_notebook)
        self._points = points_of(self._outline, with_parts=False)
        self._traced: Codes = []
        self._watched: list[list[tuple[int, Point]]] = []
        """The points of each top-level statement, with their numbers."""
        self._replacing: dict[int, Changed] = {}
        """The code in which another value can be put in at each point."""
        self._edits: dict[tuple[Statement, int], Iterator[TrialEdit]] = {}
        self._edit: tuple[Statement, TrialEdit]
        """The one that is being tried."""
        self._order: dict[str, Any] = {}
        self._spare: dict[str, list[Statement]] = {}
        """The loops that each wanted value does not wait for."""
        self._overflows = False
        """Whether the script does so unchanged, so that a cure may come after an overflow."""

    def close(self) -> None:
        """Let go of the script's values. No collection would, since the workbench is frozen."""
        self._reruns.forget()

    def carry_out(self, order: dict[str, Any], setting: Setting) -> dict[str, Any]:
        self._order = order
        self._reruns.begin(order, setting)
        is_trace = "experiments" not in order
        if is_trace:
            errors = numpy.errstate(all="ignore", over="call", call=self._note_overflow)
        else:  # A change that makes a loop diverge is over as soon as it overflows.
            errors = numpy.errstate(all="ignore", over="ignore" if self._overflows else "raise")
        # Each run sets its own streams, and these put the real ones back.
        output, log = redirect_stdout(None), redirect_stderr(None)
        with errors, warnings.catch_warnings(action="ignore"), output, log:
            return self._trace() if is_trace else self._experiments()

    def _note_overflow(self, *_: object) -> None:
        self._overflows = True

    def _trace(self) -> dict[str, Any]:
        in_full, reruns = self._order["in_full"], self._reruns
        if not self._traced:
            self._points = points_of(self._outline, with_parts=True) if in_full else self._points
            units = range(len(self._outline.units))
            self._watched = [[] for _ in units]
            for number, point in enumerate(self._points):
                self._watched[point.statement.unit].append((number, point))
            self._traced = [self._compiled(unit, self._watches(unit)) for unit in units]
            gc.freeze()  # All this lasts, and each order ends with a collection.
        tracer, failed = Tracer(self._points, in_full=in_full), list[int]()

        def note(error: BaseException) -> None:
            stack = crash.frames(error)
            failed.extend(tracer.failed_at([at for frame, at in stack if reruns.is_own(frame)]))

        steps = self._order["steps_each"]
        outputs = reruns.whole(self._traced, tracer.at, steps, note, tracer.forget)
        report = {
            "points": tracer.report(),
            "outputs": outputs.report(),
            "failed": failed,
            "results": [tracer.writers(keys) for keys in self._order["results"]],
            "steps": reruns.steps,
            "ahead": reruns.steps_ahead() if self._can_resume else [],
            "size": tracer.size,
            "is_plain": tracer.plainness > 0,
            "ranks": tracer.ranks,
            "is_whole": reruns.steps_left >= 0,
        }
        if self._order.get("counts_calls") and report["is_whole"]:
            report["calls"] = reruns.calls(self._plain, steps)
        return report

    @cached_property
    def _plain(self) -> Codes:
        return [self._compiled(unit, []) for unit in range(len(self._outline.units))]

    def _watches(self, unit: int, without: Statement | None = None) -> list[Rewrite]:
        own = self._watched[unit]
        return [point.watched(number) for number, point in own if point.statement is not without]

    def _experiments(self) -> dict[str, Any]:
        order, reruns, hits = self._order, self._reruns, list[dict[str, Any]]()

        def tried(done: int) -> dict[str, Any]:
            return {"hits": hits, "runs": reruns.runs, "steps": reruns.steps, "done": done}

        for at, experiment in enumerate(order["experiments"]):
            is_edit, in_part = "statement" in experiment, 0
            tries = self._edited(experiment) if is_edit else self._replaced(experiment)
            cut = self._cut_for(experiment)
            for which, changed, hook in tries:
                if reruns.runs >= order["runs"] or reruns.steps >= order["steps"]:
                    return tried(at)
                steps = order[
                    "steps_if_prolonged" if is_edit and self._may_prolong() else "steps_each"
                ]
                if not (printed := self._printed_if_right(changed, hook, steps, cut)):
                    continue
                right = right_values(printed, order["wanted"])
                is_full = len(right) == len(order["wanted"])
                if is_full or (in_part < MOST_PARTIAL and right.issuperset(order["needed"])):
                    hit = {"experiment": at, "which": which, "right": sorted(right)}
                    hits.append(hit | self._about_the_edit(experiment) if is_edit else hit)
                    in_part += 1
                    if is_full or not is_edit:
                        break
            if hits and order["first_only"]:
                return tried(at + 1)
        return tried(len(order["experiments"]))

    def _printed_if_right(
        self, changed: Changed, hook: Callable[[], Hook], steps: int, cut: set[int] | None
    ) -> Printed | None:
        """A hit is confirmed by a whole run, so a faulty checkpoint cannot make a false one."""
        order, reruns = self._order, self._reruns
        if self._can_resume and not order["confirms"]:
            printed = reruns.resumed(self._plain, changed, hook(), steps, cut)
        else:
            codes = with_changes(self._plain, changed)
            printed = reruns.whole(codes, hook(), steps, cut=cut).by_line
        if not is_given(printed, order["wanted"][order["first"]]):
            return None
        return self._printed_if_right(changed, hook, steps, None) if cut else printed

    def _cut_for(self, experiment: dict[str, Any]) -> set[int] | None:
        order, statements = self._order, self._outline.statements
        if order["confirms"] or not order["is_long"]:
            return None
        if (aim := repr(order["wanted"][order["first"]])) not in self._spare:
            loops = spare_loops(self._cut_short, order["first"])
            self._spare[aim] = [statements[at] for at in loops]
        if "point" in experiment:
            changed = self._points[experiment["point"]].statement
        else:
            changed = statements[experiment["statement"]]
        return not_awaited(self._spare[aim], changed) or None

    def _cut_short(self, cut: set[int]) -> Ran:
        order, reruns = self._order, self._reruns
        outputs = reruns.whole(self._plain, _bounded, order["steps_each"], to_the_end=True, cut=cut)
        values = (printed_for(outputs.by_line, each) for each in order["wanted"])
        functions = {each.number for each in self._outline.functions.values()}
        turns = {at: count for at, count in reruns.turns.items() if at not in functions}
        return [repr(each) if each else "" for each in values], turns

    def _replaced(self, experiment: dict[str, Any]) -> Iterator[Try]:
        point = self._points[number := experiment["point"]]
        if not (changed := self._replacing.get(number)):
            changed = self._changed([point.statement], [point.watched(0, replacing=True)])
            self._replacing[number] = changed
        for which in experiment["quantities"]:
            shape, numbers = self._order["quantities"][which]
            new = numpy.array(numbers).reshape(shape)
            yield which, changed, partial(_putting, new, experiment["turn"])

    def _edited(self, experiment: dict[str, Any]) -> Iterator[Try]:
        statement, cost = self._outline.statements[experiment["statement"]], experiment["cost"]
        edits = enumerate(self._edits_of(statement, cost))
        guards = self._guards(statement) if cost and statement.around else []
        for which, edit in islice(edits, experiment["start"], experiment["stop"]):
            self._edit = statement, edit
            changed = [statement, edit.other or statement]
            rewrites = [*edit.rewrites, *(guards if edit.indent is None else ())]
            yield which, self._changed(changed, rewrites), lambda: _bounded

    def _guards(self, statement: Statement) -> list[Rewrite]:
        """An edit may square a counter on each turn, and one such step can take for ever."""
        observed = Observed(**self._order["observed"])
        own = (point for _, point in self._watched[statement.unit] if point.statement is statement)
        whole = (p for p in own if p.kind == "set" and p.writes not in observed.fractional)
        return [point.watched(0) for point in whole if observed.ranks.get(point.writes) == 0]

    def _edits_of(self, statement: Statement, cost: int) -> Iterator[TrialEdit]:
        """Each is made once, though it may be confirmed later, or the search may go on past it."""
        if not (edits := self._edits.get((statement, cost))):
            outline, observed = self._outline, Observed(**self._order["observed"])
            if cost:
                edits = trial_edits(outline, statement, cost, observed)
            else:
                edits = quiet_edits(outline, statement, observed)
        self._edits[statement, cost], from_the_start = tee(edits)
        return from_the_start

    def _may_prolong(self) -> bool:
        statement, edit = self._edit
        return bool(statement.inside) or not edit.cost or edit.kind == "number"

    def _about_the_edit(self, experiment: dict[str, Any]) -> dict[str, Any]:
        if experiment["stop"] is None:
            return {}  # It has yet to be confirmed.
        statement, edit = self._edit
        codes, tracer = self._traced.copy(), Tracer(self._points, in_full=False)
        for unit in {statement.unit, (edit.other or statement).unit}:
            watches = self._watches(unit, without=None if edit.indent is None else statement)
            codes[unit] = self._compiled(unit, [*edit.rewrites, *watches])
        self._reruns.whole(codes, tracer.at, self._order["steps_if_prolonged"], to_the_end=True)
        return {
            "kind": edit.kind,
            "line": edit.line,
            "code": edit.mended(statement),
            "traits": edit.traits(self._outline, statement, self._order["observed"]["stated"]),
            "growth": edit.growth(statement),
            "after": tracer.outcomes(),
        }

    def _changed(self, statements: list[Statement], rewrites: list[Rewrite]) -> Changed:
        units = {statement.unit for statement in statements}
        return {unit: self._compiled(unit, rewrites) for unit in units}

    def _compiled(self, unit: int, rewrites: list[Rewrite]) -> CodeType | Exception:
        try:
            return self._outline.code(unit, rewrites)
        except (*UNCOMPILABLE, TypeError) as error:
            return error


def steady_numpy(undoing: ExitStack) -> None:
    """Make every run end, and give the same each time."""

    def patch(module: Any, **functions: Any) -> None:
        undoing.callback(vars(module).update, {name: vars(module)[name] for name in functions})
        vars(module).update(functions)

    def checking(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Given a number that is not finite, some of LAPACK's iterations never end."""
        if not all(numpy.isfinite(each).all() for each in args[:2]):
            raise numpy.linalg.LinAlgError
        return original(*args, **kwargs)

    routines = sys.modules["numpy.linalg._umath_linalg"]
    iterative = [name for name in vars(routines) if name.startswith(("lstsq", "svd", "eig"))]
    patch(routines, **{name: partial(checking, vars(routines)[name]) for name in iterative})
    patch(numpy, empty=numpy.zeros, empty_like=numpy.zeros_like)


def _bounded(_: int, value: Any) -> Any:
    if type(value) is int and value.bit_length() > MOST_BITS:
        raise OverflowError
    return value


def _putting(new: Any, turn: int) -> Hook:
    turns = count()

    def put(_: int, old: Any) -> Any:
        now = next(turns)
        if turn == IN_TURN:
            entries = new.ravel() if not numpy.ndim(old) else new
            return like(old, numpy.asarray(entries[now]))
        return like(old, new) if turn in (EVERY, now) else old

    return put
