"""Which of a student's files answers each exercise. Where nothing decides, a person must."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase

from msgspec import Struct

from grader.class_result import Listed
from grader.intake.candidates import Script, Unchosen, candidates, first_name
from grader.intake.names import (
    SCRIPT,
    SET_ASIDE,
    SUPPORT,
    USUAL,
    name_pattern,
    stem,
)
from grader.intake.tree import File, unzipped
from grader.result import Note
from grader.submission import Submission
from grader.text import clipped

OTHER_FORMAT = re.compile(
    r"\.(pdf|docx?|odt|rtf|pages|html?|png|jpe?g|heic|rar|7z|tar|t?gz|xlsx?|m|r|rmd)\Z", re.I
)
HAND_IN = "Hand in the code as a .py file or a Jupyter notebook."


class Target(Struct, frozen=True):
    """What identifies the answer to one exercise."""

    id: str
    names: tuple[re.Pattern[str], ...]
    file: str
    """The name that the assignment asks for, which may hold `*`."""
    starter: frozenset[bytes]
    clues: frozenset[bytes]


class Chosen(Struct, frozen=True):
    submission: Submission
    path: str


def target(id: str, title: str, starter: str, expected_stdout: str, file: str = "") -> Target:
    lines = frozenset(_lines(starter.encode()))
    labels = re.findall(rb"[A-Za-z][\w^]+", expected_stdout.encode())
    clues = {line for line in lines if len(line) > 8 and b"import" not in line} | {*labels}
    return Target(id, (name_pattern(id), name_pattern(title)), file, lines, frozenset(clues))


def choose(
    files: list[File], targets: Sequence[Target], picked: Mapping[str, str]
) -> tuple[list[Chosen | Unchosen], list[Listed]]:
    """A choice for each target, and what became of each file.

    `picked` holds the instructor's own choice of file, by exercise. One that names no file
    raises LookupError with the exercise and the cause.
    """
    try:
        files = [file for file in unzipped(files) if not file.path.endswith("/")]
        scripts = candidates(files, lambda file: _named(file, targets))
    except OSError as error:
        note = Note("", f"The grader could not read {error.filename}: {error.strerror}.")
        listed = [Listed(file.path, "", "not graded", note.message) for file in files]
        return [Unchosen("ungraded", note)] * len(targets), listed
    homes = [_home(script, targets) for script in scripts]
    imported = {file.path for s in scripts if not SUPPORT.search(s.file.name) for file in s.imports}
    unplaced = [
        script
        for script, home in zip(scripts, homes, strict=True)
        if not (home or script.file.path in imported or SUPPORT.search(script.file.name))
        and script.code
        and script.file.name not in picked.values()
    ]
    fates: dict[str, Listed] = {}
    choices: list[Chosen | Unchosen] = []
    for goal in targets:
        rivals = [script for script, home in zip(scripts, homes, strict=True) if home is goal]
        best = _picked(scripts, goal, picked) if goal.id in picked else _narrow(rivals, goal)
        untouched = len(best) == 1 and unplaced and set(_lines(best[0].code)) <= goal.starter
        if goal.id in picked or (len(best) == 1 and not untouched):
            choices.append(_take(best[0], goal, fates))
            reason = f"{best[0].file.name} was taken as the solution"
        elif best or unplaced:
            rivals = best = best if len(best) > 1 else best + unplaced
            choices.append(_undecided(best))
            reason = "could be the solution: a person must choose"
        else:
            choices.append(_nothing(files, others=bool(scripts)))
            continue
        for script in rivals:
            fates.setdefault(script.file.path, Listed(script.file.path, "", "not graded", reason))
    for script in scripts:
        fates.setdefault(script.file.path, listing(script.file, "matches no exercise"))
    return choices, [fates.get(file.path) or listing(file) for file in files]


def listing(file: File, otherwise: str = "") -> Listed:
    """The entry for a file that was not used."""
    if file.refused or file.ignored:
        reason = file.refused or file.ignored
        return Listed(file.path, "", "refused" if file.refused else "ignored", reason)
    code = SCRIPT.search(file.name)
    reason = "past the limits on a student's code" if code else "not a Python script or notebook"
    return Listed(file.path, "", "not graded", otherwise or reason)


def _lines(code: bytes) -> list[bytes]:
    """The lines of code, without comments or spacing."""
    return re.sub(rb"#.*|[ \t\r]+|\xef\xbb\xbf", b"", code).split()


def _asked_for(file: File, goal: Target) -> bool:
    names = {file.name.lower(), first_name(file).lower()}
    return bool(goal.file) and any(fnmatchcase(f"/{n}", f"*/{goal.file.lower()}") for n in names)


def _named(file: File, targets: Sequence[Target]) -> Target | None:
    """The exercise that the file is named for, or else the nearest folder above it is."""
    if asked := [goal for goal in targets if _asked_for(file, goal)]:
        exact = [g for g in asked if g.file.lower() == posixpath.basename(file.name).lower()]
        if len(asked := exact or asked) == 1:
            return asked[0]
    for part in (stem(file.name), *reversed(file.name.split("/")[:-1])):
        spans = [(m.span(), g) for g in targets for name in g.names if (m := name.search(part))]
        if spans:
            (start, end), longest = max(spans, key=lambda pair: pair[0][1] - pair[0][0])
            apart = any(g is not longest and (b <= start or a >= end) for (a, b), g in spans)
            return None if apart else longest
    return None


def _home(script: Script, targets: Sequence[Target]) -> Target | None:
    """The exercise that a script is for: by its name, or by what it keeps of one starter."""
    if len(targets) == 1:
        return targets[0]
    if named := _named(script.file, targets):
        return named
    code = b"\n".join(_lines(script.code))
    found = [{clue for clue in goal.clues if clue in code} for goal in targets]
    best = max(found, key=len)
    # A file that also holds another exercise's clues may answer both.
    rivals = [
        clues for clues in found if clues is not best and (clues == best or len(clues - best) > 1)
    ]
    return targets[found.index(best)] if len(best) > 1 and not rivals else None


def _narrow(scripts: list[Script], goal: Target) -> list[Script]:
    """Apply each test in turn, unless it would leave no script."""
    if len(scripts) < 2:
        return scripts

    def latest(script: Script) -> bool:
        name, version = first_name(script.file), script.file.version
        return not any(s.file.version > version and first_name(s.file) == name for s in scripts)

    def called(word: str) -> Callable[[Script], object]:
        return lambda script: name_pattern(word).search(stem(script.file.name))

    def stands_alone(script: Script) -> object:
        """Whether it is the answer even if imported, as by a script that draws its plot."""
        named = _named(script.file, [goal]) or called("solution")(script)
        kept = goal.starter.intersection(_lines(script.code))
        return named and (b"print(" in script.code or any(x.startswith(b"def") for x in kept))

    tests: list[Callable[[Script], object]] = [
        lambda script: _asked_for(script.file, goal),
        lambda script: script.code,
        lambda script: not SUPPORT.search(script.file.name),
        lambda script: not set(_lines(script.code)) <= goal.starter,
        lambda script: stands_alone(script) or not any(script.file in s.imports for s in scripts),
        lambda script: any(clue in b"".join(_lines(script.code)) for clue in goal.clues),
        latest,
        lambda script: not SET_ASIDE.search(script.file.name),
        lambda script: _named(script.file, [goal]),
        *map(called, USUAL),
    ]
    for test in tests:
        scripts = list(filter(test, scripts)) or scripts
    # Copies that differ in comments alone, such as a notebook and its export, are one answer.
    answers = {_answer(script): script for script in reversed(scripts)}
    return list(reversed(answers.values()))


def _answer(script: Script) -> tuple[bytes, ...]:
    modules = script.content.modules if isinstance(script.content, Submission) else {}
    lines = (line.rstrip() for line in script.code.splitlines())
    code = (line for line in lines if line and not line.lstrip().startswith(b"#"))
    return (*code, *modules.values())


def _picked(scripts: list[Script], goal: Target, picked: Mapping[str, str]) -> list[Script]:
    name = picked[goal.id]
    found = [s for s in scripts if name in (s.file.name, s.file.path)]
    found = found or [s for s in scripts if s.file.name.endswith(f"/{name}")]
    if len(found) != 1:
        known = _names([script.file for script in scripts]) or "there are none"
        raise LookupError(goal.id, f"`{name}` is not one of this student's scripts: {known}")
    return found


def _take(script: Script, goal: Target, fates: dict[str, Listed]) -> Chosen | Unchosen:
    path = script.file.path
    if isinstance(script.content, Unchosen):
        fates[path] = Listed(path, "", "not graded", script.content.note.message)
        return script.content
    for module in script.imports:
        fates[module.path] = Listed(module.path, "", "module", f"imported by {script.file.name}")
    fates[path] = Listed(path, "", "graded", f"for {goal.id}")
    return Chosen(script.content, path)


def _names(files: list[File]) -> str:
    more = f" and {len(files) - 8} more" if len(files) > 8 else ""
    return ", ".join(clipped(file.name, 120) for file in files[:8]) + more


def _undecided(scripts: list[Script]) -> Unchosen:
    message = f"Nothing says which file is the solution: {_names([s.file for s in scripts])}."
    step = "Your instructor will choose. Next time, name the file after the exercise."
    return Unchosen("review", Note("which-file", message, step))


def _nothing(files: list[File], others: bool) -> Unchosen:
    """The reason for having no script, when `others` says that other exercises have one."""
    files = [file for file in files if not file.ignored]
    refused = [f for f in files if f.refused and (not others or f.name.lower().endswith("zip"))]
    if refused:
        note = Note("unreadable-file", f"{refused[0].name} {refused[0].refused}.", HAND_IN)
        return Unchosen("error", note, refused[0].name)
    if not files:
        return Unchosen("missing", Note("", "Nothing was handed in."))
    if others:
        return Unchosen("missing", Note("", f"No file is for this exercise: {_names(files)}."))
    message = f"No Python script or notebook was handed in, only {_names(files)}."
    if any(OTHER_FORMAT.search(file.name) for file in files):
        return Unchosen("error", Note("unreadable-file", message, HAND_IN))
    return Unchosen("missing", Note("", message, HAND_IN))
