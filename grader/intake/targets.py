"""Which exercise a script is for, by its name or by what it holds."""

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from msgspec import Struct

from grader.intake.drafts import Draft, first_name
from grader.intake.names import name_pattern, stem
from grader.intake.tree import File


class Target(Struct, frozen=True):
    """What identifies the answer to one exercise."""

    id: str
    names: tuple[re.Pattern[str], ...]
    file: str
    """The name that the assignment asks for, which may hold `*`."""
    starter: frozenset[bytes]
    clues: frozenset[bytes]


def target(id: str, title: str, starter: str, expected_stdout: str, file: str = "") -> Target:
    lines = frozenset(code_lines(starter.encode()))
    labels = re.findall(rb"[A-Za-z][\w^]+", expected_stdout.encode())
    clues = {line for line in lines if len(line) > 8 and b"import" not in line} | {*labels}
    return Target(id, (name_pattern(id), name_pattern(title)), file, lines, frozenset(clues))


def code_lines(code: bytes) -> list[bytes]:
    """The lines of code, without comments or spacing."""
    return re.sub(rb"#.*|[ \t\r]+|\xef\xbb\xbf", b"", code).split()


def asked_for(file: File, goal: Target) -> bool:
    names = {file.name.lower(), first_name(file).lower()}
    return bool(goal.file) and any(fnmatchcase(f"/{n}", f"*/{goal.file.lower()}") for n in names)


def named_for(file: File, targets: Sequence[Target]) -> Target | None:
    """The exercise that the file is named for, or else the nearest folder above it is."""
    if asked := [goal for goal in targets if asked_for(file, goal)]:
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


def home_of(script: Draft, targets: Sequence[Target]) -> Target | None:
    """The exercise that a script is for: by its name, or by what it keeps of one starter.

    There is none for a script that is named for one exercise and plainly answers another.
    """
    if len(targets) == 1:
        return targets[0]
    code = b"\n".join(code_lines(script.code))
    found = [{clue for clue in goal.clues if clue in code} for goal in targets]
    best = max(found, key=len)
    if named := named_for(script.file, targets):
        own = found[targets.index(named)]
        swapped = len(best - own) > 2 and len(own - best) < 2
        return None if swapped else named
    # A file that also holds another exercise's clues may answer both.
    rivals = [
        clues for clues in found if clues is not best and (clues == best or len(clues - best) > 1)
    ]
    return targets[found.index(best)] if len(best) > 1 and not rivals else None
