"""Who handed in each folder of a Gradescope export, and when."""

from typing import Any

import msgspec

from grader.class_result import Student
from grader.errors import GraderError
from grader.intake.dates import read_time
from grader.intake.tree import MB, File

NAME = "submission_metadata.yml"
MOST_BYTES = 256 * MB
MOST_DEPTH = 100


class Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class Entry(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: list[Submitter] = []
    created_at: str | dict[str, Any] = ""
    """Older exports spell a time as a Ruby object, with the time in UTC under `utc`."""


def read_submitters(file: File) -> dict[str, list[Student]]:
    """The students of each submission folder: several for a group."""
    import yaml

    try:
        if file.size > MOST_BYTES:
            raise ValueError(f"larger than the limit of {MOST_BYTES // MB} MB")
        entries = msgspec.convert(_outline(file.read()), dict[str, Entry])
        return {folder: _students(folder, entry) for folder, entry in entries.items()}
    except (yaml.YAMLError, ValueError, GraderError) as error:
        cause = " ".join(str(error).split())
        raise GraderError(f"{file.path}: cannot read Gradescope's metadata: {cause}") from None


def _students(folder: str, entry: Entry) -> list[Student]:
    time = entry.created_at if isinstance(entry.created_at, str) else entry.created_at.get("utc")
    submitted = read_time(str(time)) if time else None
    return [
        Student(one.name or folder, email=one.email, sis_id=one.sid, submitted=submitted)
        for one in entry.submitters
    ]


def _outline(content: bytes) -> Any:
    """The document as text, lists and dicts, less the bulky record of earlier results."""
    import yaml

    anchors: dict[str, Any] = {}
    stack: list[list[Any]] = [[]]
    opened: list[str | None] = []
    value: Any
    for event in yaml.parse(content, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append([])
            opened.append(event.anchor)
            if len(stack) > MOST_DEPTH:
                raise ValueError(f"nested past the limit of {MOST_DEPTH} deep")
            continue
        if isinstance(event, yaml.ScalarEvent):
            value, anchor = event.value, event.anchor
        elif isinstance(event, yaml.AliasEvent):
            value, anchor = anchors.get(event.anchor or "", ""), None
        elif isinstance(event, yaml.CollectionEndEvent):
            value, anchor = stack.pop(), opened.pop()
            if isinstance(event, yaml.MappingEndEvent):
                pairs = zip(value[::2], value[1::2], strict=True)
                value = {
                    key: item
                    for key, item in pairs
                    if isinstance(key, str) and key not in (":results", ":history")
                }
        else:
            continue
        if anchor:
            anchors[anchor] = value
        stack[-1].append(value)
    return stack[0][0] if stack[0] else {}
