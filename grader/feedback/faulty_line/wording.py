"""Put a located fault into words, without giving the mended line or a hidden number away.

The script's own numbers and names come from the trace, which is made before its process is told any
right value. All that the later experiments decide is a line, a quantity and a kind of edit.
"""

import re

from grader.feedback.evidence import Evidence
from grader.feedback.faulty_line.blame import Blame
from grader.feedback.faulty_line.findings import Cure
from grader.feedback.faulty_line.flow import Node
from grader.feedback.faulty_line.locating import Located
from grader.feedback.faulty_line.quantities import Quantity, Rank, is_same
from grader.feedback.faulty_line.records import Seen
from grader.feedback.phrases import said
from grader.result import Note, Step
from grader.runtime.wanted import IN_TURN

MOST_HOLDING = 8
MOST_SPELLED_OUT = 4
VARIABLES = ("set", "loop", "filled")

ADVICE = {
    "alias": "`=` gives an array a second name, and no copy. Which of the two is changed later?",
    "bound": "Check each count and each end of a range, for being one or two off.",
    "brackets": "Check the brackets, and the order in which Python works the line out.",
    "comma": "A comma at the end of a line makes a tuple.",
    "constant": "Check that each variable on this line belongs there.",
    "discarded": "This line works something out, and does not keep it. Where should it go?",
    "exhausted": "A generator, like `zip` and `map`, can be gone through only once.",
    "diagonal": "Where does the formula need a whole matrix, and where only its diagonal?",
    "extra": "Look for something on this line that does not belong in the formula.",
    "format": "Python fills in the braces of a text only if it starts with `f`.",
    "function": "Check that each function on this line does what the formula needs.",
    "in-place": "An operator such as `*=` changes the array itself, under each of its names.",
    "indent": "Check its indentation: should it run each time round, or once?",
    "index": "Check where you need one entry, and where a whole row or array.",
    "integers": "Look for whole numbers where fractions are needed. They lose their decimals.",
    "late": "A lambda looks its variables up when it is called, and by then the loop is over.",
    "list": "A list or a pandas column does not always behave as an array does.",
    "local": "A method's own variables are gone when it ends. Should the object keep this one?",
    "name": "Check that each variable on this line is the one that you mean.",
    "needless": "Ask whether this step is needed at all.",
    "number": "Check each number and index on this line.",
    "ones": "Does every coefficient have its column, or its entry in the row?",
    "operator": "Check each operator against the formula.",
    "option": "Check the function's options, and what it does by default.",
    "order": "Check the order of things on this line.",
    "pairs": "Two `for`s go through every pair. Should the items go side by side?",
    "power": "Check the squares and the roots against the formula.",
    "repeat": "An `if` runs its block once at the most. Should this go on until it is done?",
    "repeated": "Multiplying a list repeats the same inner list, so a change shows in every row.",
    "reset": "Check where this is set: before the loop, or each time round?",
    "return": "A function gives back only what it `return`s. Printing or assigning does not.",
    "reversed": "Check which comes first in what this line gives, and which last.",
    "rounding": "Keep every digit while you compute, and round only as you print.",
    "shadow": "A loop's variable replaces any other of that name, and stays when the loop ends.",
    "shape": "Print the shape of each array on this line. A column and a flat array do not mix.",
    "sign": "Check the signs.",
    "stale": "A variable keeps the value that it was given. Has what it came from changed since?",
    "term": "Compare it with the formula term by term. Something is left out.",
    "test": "Try the condition by hand, on a case that should pass and on one that should not.",
    "text": "What is read from a file or a keyboard is text, until you make a number of it.",
    "thousands": "Python's numbers have no commas. One between digits makes a tuple of two.",
    "total": "Should it add to what is there, or replace it?",
    "transpose": "Check which way round the rows and the columns are.",
    "uncalled": "A method gives its result only when it is called, with round brackets.",
}
"""For each kind of edit that may cure a line."""


def located_note(evidence: Evidence, located: Located, blame: Blame, told: str) -> Note:
    """`told` is what a named mistake has said of the line already."""
    cure, repair = blame.cure, blame.repair
    step = "Work this step out by hand from the prompt's formula, and compare."
    step = ADVICE.get(repair.edit.kind, step) if repair and repair.cost < 3 else step
    fault = evidence.labels([located.goal.values[located.goal.first]])[0]
    if cure and repair and _is_only_a_copy(located, cure):
        cure = None
    if cure and blame.statement in cure.node.made_at:
        message, name = _what_it_is(evidence, located, cure), _name(evidence, cure.node)
        seen = _telling(located, cure)[1]
        # It goes without saying that a graded variable is right once it has the right value.
        is_graded = evidence.plan.part and evidence.labels(located.cured) == [name]
        if name and seen and told.startswith(f"{_spelled(seen, evidence)} "):
            place = f"the place of {name}"
            message = f"{name} is wrong." if is_graded else _with_it(evidence, located, cure, place)
        elif not is_graded:
            message += f" {_with_it(evidence, located, cure, 'its place')}"
    elif cure and not repair:
        name, meaning = _name(evidence, cure.node), _needed(located, cure).meaning
        should = "" if meaning.endswith(name or "\n") else f", which should be {meaning}"
        spoiled = f"the error in {name}" if name else "a wrong value"
        message = (
            f"It is the likeliest cause of {spoiled}{should}. "
            "If it is as you mean it, check how it is used."
        )
    else:
        message = f"With a small change to this line, {_outcome(evidence, located, located.cured)}."
        if cure and cure.node.point.kind != "printed":
            name, meaning = _name(evidence, cure.node), _needed(located, cure).meaning
            should = "" if meaning.endswith(name or "\n") else f", which should be {meaning}"
            message = f"It spoils {name or 'a later value'}{should}. {message}"
    if cure:
        fault = _needed(located, cure).whole or _needed(located, cure).meaning
    holds = holding(evidence, located)
    return Note(
        "",
        message,
        step,
        blame.line,
        fault=fault.replace("`", "").removeprefix("the right ").removeprefix("the solution's "),
        holds=holds,
    )


def rival_notes(evidence: Evidence, located: Located) -> list[Note]:
    """One for each of two lines, of which either can be mended."""
    one, other = (repair.edit for repair in located.rivals)
    cured = [
        index
        for at, index in enumerate(located.goal.values)
        if at in one.right and at in other.right and at not in located.goal.right
    ]
    outcome = _outcome(evidence, located, cured)
    step = "Read the two together. Does each mean the same by the values that they share?"
    return [
        Note("", f"With a small change to this line, {outcome}.", "", one.line),
        Note("", "A small change to this line would do instead.", step, other.line),
    ]


def advice_without_a_line(evidence: Evidence, located: Located) -> str:
    """Empty if the script has no variable to start from."""
    findings = located.findings
    behind = findings.flow.behind(findings.ends.wrong, lambda node: not node.known)
    strange = (node for node in behind if node.is_strange and node.point.kind in ("set", "loop"))
    names = list(dict.fromkeys(filter(None, (_name(evidence, node) for node in strange))))[:3]
    if not names:
        return ""
    them = "it" if len(names) == 1 else "each"
    lead = said(names, "leads to it, and is", "lead to it, and are")
    return f"{lead} not among the usual steps. Print {them}, and check it by hand."


def holding(evidence: Evidence, located: Located) -> tuple[Step, ...]:
    """The script's variables that are usual steps, the nearest before the fault first."""
    if evidence.plan.is_lent:
        return ()  # Its trace could spell out what it was lent, by which lines it had ticked.
    findings, blame = located.findings, located.blame
    faulty = findings.flow.statements.get(blame.statement, []) if blame else []
    cured = {at for cure in findings.cures for at in cure.node.made_at}
    spoiled = findings.flow.made_from(faulty)
    spoiled.update(node for at in cured for node in findings.flow.statements[at])
    # A variable that is right at one line and wrong at another would be both ticked and blamed.
    wrong = {node.point.key for node in spoiled if node.point.kind in VARIABLES}
    lasts = {node.point.key: node for node in findings.flow.nodes if node.point.kind in VARIABLES}
    wrong.update(key for key, node in lasts.items() if node.is_strange)
    steps: dict[str, Step] = {}
    for node in findings.flow.nodes:
        is_variable = node.point.kind in VARIABLES and node.makers and node.point.key not in wrong
        if is_variable and len(set(node.known)) == 1 and node not in spoiled:
            quantity, name = findings.quantities.all[node.known[0]], _name(evidence, node)
            # A value that the solution has only in passing is no step, whatever it is called.
            is_usual = (
                quantity.rank and node.is_called(quantity) and not _is_the_solutions(quantity)
            )
            is_step = quantity.rank == Rank.STEP or is_usual
            if name and is_step and not node.is_tampered and not _is_chance(node, quantity):
                is_plain = quantity.meaning.endswith(name) or f"`{quantity.meaning}`" == name
                meaning = name if is_plain or _is_the_solutions(quantity) else ""
                line = node.makers[-1].point.line
                steps[name] = Step(line, meaning or f"{name} = {quantity.meaning}")
    line = blame.line if blame else 0
    nearest = sorted(steps.values(), key=lambda step: (step.line > line, abs(step.line - line)))
    return tuple(sorted(nearest[:MOST_HOLDING], key=lambda step: step.line))


def _is_the_solutions(quantity: Quantity) -> bool:
    return "solution" in quantity.meaning or "a step towards" in quantity.meaning


def _is_chance(node: Node, quantity: Quantity) -> bool:
    """A number that never changes may equal a step without being meant as it."""
    return node.is_fixed and quantity.values[0].size == 1 and not node.is_called(quantity)


def _needed(located: Located, cure: Cure) -> Quantity:
    return located.findings.quantities.all[cure.quantity]


def _name(evidence: Evidence, node: Node) -> str:
    """In backticks. Empty unless it is written on the line that sets it."""
    text = node.point.text
    if text.endswith("()"):
        is_defined = f"def {text[:-1]}".encode() in evidence.submission.source
        return f"the result of `{text[:-2]}`" if is_defined and text[:-2].isidentifier() else ""
    lines = "".join(evidence.code(each.point.line) for each in node.makers)
    is_written = re.fullmatch(r"[^\W\d][^`]{0,39}", text) and _bare(text) in _bare(lines)
    return f"`{text}`" if is_written else ""


def _bare(code: str) -> str:
    return code.replace(" ", "").replace('"', "'")


def _telling(located: Located, cure: Cure) -> tuple[int, Seen | None]:
    """The data set on which a value is wrong, the visible one if it can be, and the value there."""
    node = cure.node
    values = node.both(lambda point: point.stack if cure.turn == IN_TURN else point.last)
    if cure.turn != IN_TURN and max(cure.turn, 0) < len(node.each_turn):
        values = list(node.each_turn[max(cure.turn, 0)])
    case = int(not is_same(values[1], _needed(located, cure).values[1]))
    return case, values[case]


def _is_only_a_copy(located: Located, cure: Cure) -> bool:
    """Whether the value is right as it stands, and is spoiled later under another name."""
    case, seen = _telling(located, cure)
    return is_same(seen, _needed(located, cure).values[case])


def _what_it_is(evidence: Evidence, located: Located, cure: Cure) -> str:
    node, (case, seen) = cure.node, _telling(located, cure)
    name = _name(evidence, node)
    if node.point.kind in ("printed", "argument") or not name:
        name = {"printed": "what it prints", "argument": "what it passes on"}.get(
            node.point.kind, "its value"
        )
    when = "after the loop " if node.point.kind == "loop" else ""
    if cure.turn == IN_TURN:
        when = "over all of its turns, "
    # Only a table's numbers are traced, so its size is not known.
    is_table = evidence.plan.part and seen and len(seen.shape) > 1
    is_shown = (
        seen and not (evidence.plan.is_lent or is_table) and (case or _shows_example(evidence))
    )
    if not (seen and is_shown and _is_worth_showing(seen, _needed(located, cure).values[case])):
        sentence = f"{when}{name} is wrong{'' if case else ' on other data'}."
    else:
        where = "" if case else "on the example below, "
        sentence = f"{where}{when}{name} is {_spelled(seen, evidence)}"
        now = node.known[0] if len(node.known) == 1 and not node.is_fixed else None
        present = located.findings.quantities.all[now] if now is not None else None
        # "Half of RSS" would give a hidden number away, and the solution's names say little.
        is_telling = present and (present.rank <= Rank.STEP or evidence.plan.exercise.show_expected)
        if present and is_telling and not present.is_entry and not _is_the_solutions(present):
            sentence += f", which is {present.meaning}"
        sentence += "."
    return sentence[0].upper() + sentence[1:]


def _is_worth_showing(one: Seen, other: Seen) -> bool:
    """A matrix is told by its shape alone, which says nothing if the other has that shape too."""
    return one.size <= MOST_SPELLED_OUT or len(one.shape) < 2 or one.shape != other.shape


def _shows_example(evidence: Evidence) -> bool:
    exercise = evidence.plan.exercise
    return bool(exercise.show_expected and evidence.trial.example and not exercise.choices)


def _with_it(evidence: Evidence, located: Located, cure: Cure, place: str) -> str:
    needed, (case, seen) = _needed(located, cure), _telling(located, cure)
    right, meaning = needed.values[case], needed.meaning
    if meaning.endswith(_name(evidence, cure.node) or "\n"):
        meaning = "the right value"
    is_shown = evidence.plan.exercise.show_expected and (case or _shows_example(evidence))
    if is_shown and seen and _is_worth_showing(right, seen):
        number = _spelled(right, evidence)
        is_short = right.size <= MOST_SPELLED_OUT and not meaning.startswith(("the ", "a "))
        meaning += f" = {number}" if is_short else f", {number},"
    cured = [index for at, index in enumerate(located.goal.values) if at in cure.right]
    cured = [index for index in located.cured if index in cured]
    return f"With {meaning} in {place}, {_outcome(evidence, located, cured)}."


def _outcome(evidence: Evidence, located: Located, cured: list[int]) -> str:
    is_all = len(located.goal.right) + len(cured) == len(evidence.plan.answer.values)
    if is_all and not evidence.plan.part:
        return "everything is right"
    return f"{said(evidence.labels(cured), 'is', 'are')} right"


def _spelled(seen: Seen, evidence: Evidence) -> str:
    if seen.size > MOST_SPELLED_OUT or len(seen.numbers) != seen.size:
        if len(seen.shape) > 1:
            return f"a {'×'.join(map(str, seen.shape[:4]))} array"
        first = ", ".join(_number(number, evidence) for number in seen.numbers[:3])
        return f"[{first}, …] ({seen.size:,} numbers)"
    texts = [_number(number, evidence) for number in seen.numbers]
    if seen.shape == (2, 2):
        return "[[{}, {}], [{}, {}]]".format(*texts)
    return f"[{', '.join(texts)}]" if seen.shape else texts[0]


def _number(number: float, evidence: Evidence) -> str:
    places = max(evidence.plan.exercise.decimals, 4)
    rounded = round(number, places) + 0.0
    return f"{rounded:.12g}" if 10.0**-places <= abs(number) < 1e9 else f"{number + 0.0:.4g}"
