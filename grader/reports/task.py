"""What an exercise asks, as text for a terminal."""

from typing import TYPE_CHECKING

from click import style

from grader.reports import markdown, wording
from grader.reports.terminal import verbatim, wrapped
from grader.text import printable

if TYPE_CHECKING:
    from grader.exercise.record import Exercise


def task_text(exercise: "Exercise") -> str:
    title = "\n".join(wrapped(f"{exercise.title} ({wording.worth(exercise.max_score)})", ""))
    sections = [style(title, bold=True), markdown.to_text(exercise.prompt)]
    keys = {f"  {printable(key, keep='')})  ": text for key, text in exercise.choices.items()}
    sections.append("\n".join(markdown.to_text(text, " " * len(k), k) for k, text in keys.items()))
    sections.append("\n".join(wrapped(wording.libraries(exercise.packages))))
    for heading, text in (
        ("Data files", "\n".join(exercise.files)),
        ("Standard input", exercise.stdin),
        ("Expected output", exercise.shown_stdout),
    ):
        if text:
            sections.append("\n".join([style(f"  {heading}", bold=True), *verbatim(text, most=40)]))
    return "\n\n".join(filter(None, sections))
