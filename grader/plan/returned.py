"""What a graded function returned, as text that reads like a script's output."""

from typing import Any

from grader.exercise.data import mapped
from grader.exercise.record import Exercise
from grader.sandbox.records import Run


def output_of(exercise: Exercise, run: Run) -> str:
    """What a run is judged on."""
    if not exercise.function:
        return run.stdout
    if not run.finished:
        return ""
    parts = run.returned
    if isinstance(parts, dict):
        lines = parts
    elif isinstance(parts, list) and len({_shape(part) for part in parts}) > 1:
        lines = {f"result[{index}]": part for index, part in enumerate(parts)}
    else:
        lines = {"result": parts}

    def rounded(value: Any) -> Any:
        return round(value, exercise.decimals) + 0.0 if isinstance(value, float) else value

    return "".join(f"{name} = {mapped(rounded, part)!r}\n" for name, part in lines.items())


def _shape(value: Any) -> int:
    return len(value) if isinstance(value, list) else -1
