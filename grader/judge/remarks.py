"""What feedback says about values that no mistaken formula accounts for."""

from collections.abc import Iterator, Sequence

from grader.judge.attempts import Attempt, Trial
from grader.judge.phrases import listed, said, sets
from grader.plan.record import Plan
from grader.result import Note
from grader.values.answer import UNDISCLOSED

Indices = Sequence[int]


def _labels(plan: Plan, values: Indices) -> list[str]:
    return [f"`{plan.answer.values[index].label}`" for index in values]


def unchosen(plan: Plan, visible: Attempt, index: int) -> Note | None:
    """For a concept question that is not answered with one of its choices."""
    choices, found = plan.exercise.choices, visible.found[index]
    is_question = choices and plan.answer.values[index].text in (*choices, UNDISCLOSED)
    if not is_question or found.guessed or found.text.lower() in map(str.lower, choices):
        return None
    step = f"End the line for {_labels(plan, [index])[0]} with {listed(list(choices), 'or')}."
    return Note("missing-line", "No choice is made yet.", step)


def guesses(plan: Plan, values: Indices) -> Note:
    message = f"Several different values are printed for {listed(_labels(plan, values))}."
    return Note("many-guesses", message, "Print only your answer.")


def changed_data(retyped: dict[str, int]) -> Note:
    differ = said([f"`{name}`" for name in retyped], "differs", "differ")
    message = f"Your method is right, but {differ} from the exercise's data."
    step = "Copy the data from the starter again."
    return Note("changed-data", message, step, min(retyped.values()))


def hardcoded(plan: Plan, trial: Trial, values: Indices) -> Note:
    ran = sets(sum(attempt.run.finished for attempt in trial.attempts))
    does = said(_labels(plan, values), "does", "do")
    step = "Compute each value from the data, so that it would be right for other numbers too."
    if not any(trial.attempts[0].right[index] for index in values):
        step = "Look for a typed number, a wrong variable, or terms that always cancel."
    message = f"{does} not depend on the data: the script printed the same on {ran}."
    return Note("hardcoded", message, step)


def missing(plan: Plan, visible: Attempt, values: Indices) -> Note:
    if name := plan.exercise.function:
        message = f"`{name}` did not return the values that the exercise asks for."
        step = "Return them all, in the order given, as numbers, lists or arrays."
        return Note("missing-line", message, step, detail=visible.output[:200])
    message = f"{said(_labels(plan, values), 'is', 'are')} never printed."
    if not visible.output.strip():
        message = "The script printed nothing."
    label = plan.answer.values[values[0]].label
    step = f"Print {'it' if len(values) == 1 else 'them'} as the expected output does."
    if label in visible.run.stderr:
        step = "It went to standard error, which is not graded. Use a plain `print`."
    line = next((line for line in plan.exercise.shown_stdout.split("\n") if label in line), "")
    return Note("missing-line", message, step, detail=line[:200])


def truths(plan: Plan, visible: Attempt, values: Indices, right: Indices, fit: str | None) -> Note:
    """What can be said where no known mistake fits. `fit` describes wrong coefficients."""
    wrong = [index for index in values if not visible.right[index]]
    lucky = [index for index in values if visible.right[index]]
    parts = []
    if wrong:
        parts.append(f"{said(_labels(plan, wrong), 'is', 'are')} wrong.")
        value, count = plan.answer.values[wrong[0]], len(visible.found[wrong[0]].items or ())
        if value.numeric and count != len(value.items):
            numbers = "1 number" if count == 1 else f"{count} numbers"
            parts.append(f"`{value.label}` has {numbers}, not {len(value.items)}.")
    if lucky:
        are = said(_labels(plan, lucky), "is", "are")
        parts.append(f"{are} right for this data, but not for others.")
    if right:
        parts.append(f"{said(_labels(plan, right), 'holds', 'hold')}.")

    if not wrong:
        step = "Look for a typed number that should be computed, or a lucky shortcut."
    elif visible.found[wrong[0]].text in plan.exercise.choices:
        step = "Read the question again, and test your choice on a small example."
    elif fit is not None:
        step = "Print your design matrix and its shape, then check each step that uses it."
    else:
        step = "Print the steps that lead to it, and check each against the prompt's formula."
    return Note("", " ".join([*parts, fit] if fit else parts), step)


def asides(plan: Plan, followed: Indices, unchecked: Indices) -> Iterator[Note]:
    """For the values that are not held against the student."""
    if followed:
        are = said(_labels(plan, followed), "is", "are")
        earn = "it earns its" if len(followed) == 1 else "they earn their"
        message = f"{are} right for your own coefficients, so {earn} points."
        yield Note("", message, "Fix the fit and the rest will follow.")
    if chosen := [index for index in unchecked if plan.answer.values[index].text == UNDISCLOSED]:
        message = "This copy of the exercise does not know the right choice."
        yield Note("", message, "Hand the script in, and your instructor's copy will mark it.")
    if doubted := [index for index in unchecked if index not in chosen]:
        yield Note(
            "",
            f"{said(_labels(plan, doubted), 'is', 'are')} right for the visible data and "
            "apparently computed, but could not be confirmed on other data. An instructor will "
            "decide.",
            "To be graded at once, remove what suits only these numbers: a second copy of the "
            "data, a typed sum or matrix, or a fixed step size.",
        )
