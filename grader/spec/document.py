"""Read YAML safely, with every scalar as text and every problem located by file and line.

PyYAML's own typing is avoided: it reads `0.1` inexactly, `1e-6` as a string and `no` as false,
and keeps the last of two equal keys in silence.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import msgspec.inspect
import yaml

from grader.errors import SpecError
from grader.files import read_text

MOST_BYTES = 4 * 2**20
MOST_NODES = 500_000
"""Counted with aliases expanded."""
MOST_TEXT = 4 * MOST_BYTES
MOST_DEPTH = 20
MOST_PROBLEMS = 20

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
WORDS = {"yes": "true", "no": "false", "on": "true", "off": "false"}
KINDS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "keys with values",
    "null": "nothing",
}

Key = tuple[str | int, ...]
T = TypeVar("T")


class Document(msgspec.Struct, frozen=True):
    path: Path
    text: str
    value: Any
    lines: dict[Key, int]
    problems: list[str]
    """Those that did not stop the reading: repeated keys."""

    def problem(self, key: Key, message: str) -> str:
        """A message placed at the line of `key`, or of the nearest thing that holds it."""
        while key and key not in self.lines:
            key = key[:-1]
        return f"{self.path}:{self.lines.get(key, 1)}: {message}"

    def line_within(self, key: Key, line: int) -> int:
        """The file's line for a line of the text at `key`."""
        start = self.lines.get(key, 1)
        is_block = re.search(r":\s*\|[-+0-9]*\s*(#.*)?$", self.text.split("\n")[start - 1])
        return start + line if is_block else start

    def convert(self, model: type[T]) -> T:
        converted, problems = self.salvage(model)
        if problems or converted is None:
            raise SpecError(*problems)
        return converted

    def salvage(self, model: type[T]) -> tuple[T | None, list[str]]:
        """As much of the document as is valid, if that makes a `model`, and all its problems."""
        found = list(self._check((), self.value, msgspec.inspect.type_info(model)))
        value = deepcopy(self.value) if found else self.value
        for key, _ in found:
            if key and isinstance(value, dict):
                value.pop(key[0], None)
        problems = self.problems + [self.problem(*problem) for problem in found[:MOST_PROBLEMS]]
        try:
            return msgspec.convert(value, model, strict=False), problems
        except msgspec.ValidationError as error:
            return None, problems or [self.problem((), _plainly(error))]

    def _check(self, key: Key, value: Any, kind: Any) -> Iterator[tuple[Key, str]]:
        """Walk the model beside the value, because msgspec stops at its first problem."""
        info = msgspec.inspect
        while isinstance(kind, info.Metadata):
            kind = kind.type
        union = kind.types if isinstance(kind, info.UnionType) else (kind,)
        options: list[Any] = [o.type if isinstance(o, info.Metadata) else o for o in union]
        structs = [option for option in options if isinstance(option, info.StructType)]
        if isinstance(value, dict) and structs:
            yield from self._check_struct(key, value, structs)
        elif isinstance(value, dict) and (maps := [o for o in options if hasattr(o, "value_type")]):
            for name, entry in value.items():
                yield from self._check((*key, name), entry, maps[0].value_type)
        elif isinstance(value, list) and (lists := [o for o in options if hasattr(o, "item_type")]):
            for index, entry in enumerate(value):
                yield from self._check((*key, index), entry, lists[0].item_type)
        elif wanted := _mismatch(value, options):
            name = next((f"`{part}`" for part in key[::-1] if isinstance(part, str)), "the file")
            found = f"`{value[:40]}`" if isinstance(value, str) else KINDS[_kind(value)]
            advice = " Put it in quotes." if wanted == "text" and value else ""
            yield key, f"{name} should be {wanted}, not {found}.{advice}"

    def _check_struct(
        self, key: Key, value: dict[str, Any], structs: list[Any]
    ) -> Iterator[tuple[Key, str]]:
        struct, tag = structs[0], structs[0].tag_field
        if tag:
            tags = {option.tag: option for option in structs}
            if not isinstance(name := value.get(tag), str) or name not in tags:
                cause = f"unknown {tag} `{name}`" if name else f"`{tag}` is missing"
                yield (*key, tag), f"{cause}. {nearest(str(name), list(tags))}"
                return
            struct = tags[name]
        fields = {field.encode_name: field for field in struct.fields}
        for name, entry in list(value.items()):
            if name in fields:
                if entry is None and not fields[name].required:
                    del value[name]
                    continue
                if isinstance(entry, str) and "BoolType" in repr(fields[name].type):
                    value[name] = entry = WORDS.get(entry.lower(), entry)
                yield from self._check((*key, name), entry, fields[name].type)
            elif name != tag:
                yield (*key, name), f"unknown key `{name}`. {nearest(name, list(fields))}"
        for name, field in fields.items():
            if field.required and name not in value:
                yield key, f"`{name}` is missing"


def nearest(name: str, known: list[str]) -> str:
    by_case = {option.lower(): option for option in known}
    if close := get_close_matches(name.lower(), by_case, n=1):
        return f"Did you mean `{by_case[close[0]]}`?"
    return "Choose from " + ", ".join(known) + "."


def _kind(value: Any) -> str:
    return "array" if isinstance(value, list) else "object" if isinstance(value, dict) else "null"


def _mismatch(value: Any, options: list[Any]) -> str:
    """What a value should have been, or nothing if one of the types takes it."""
    info = msgspec.inspect
    wanted = []
    for option in options:
        plain: Any = {"StrType": str, "BoolType": bool}.get(type(option).__name__)
        if isinstance(option, info.IntType | info.FloatType):
            bounds = {
                n: b for n in ("gt", "ge", "lt", "le") if (b := getattr(option, n)) is not None
            }
            number = int if isinstance(option, info.IntType) else float
            plain = Annotated[number, msgspec.Meta(**bounds)]
            words = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}
            limits = " and ".join(f"{words[name]} {bound:g}" for name, bound in bounds.items())
            wanted.append(KINDS[number.__name__] + (f", {limits}" if limits else ""))
        elif plain:
            wanted.append(KINDS[plain.__name__])
        elif isinstance(option, info.LiteralType):
            if value in map(str, option.values):
                return ""
            wanted.append("one of " + ", ".join(map(str, option.values)))
        elif isinstance(option, info.NoneType):
            if value is None:
                return ""
        elif hasattr(option, "item_type"):
            wanted.append(KINDS["array"])
        elif isinstance(option, info.StructType | info.DictType):
            wanted.append(KINDS["object"])
        else:
            return ""
        if plain:
            try:
                msgspec.convert(value, plain, strict=False)
            except msgspec.ValidationError:
                continue
            return ""
    return " or ".join(dict.fromkeys(wanted))


def _plainly(error: msgspec.ValidationError) -> str:
    return re.sub(r" - at `\$\.?(.*)`", r" in `\1`", str(error))


def read_document(path: Path) -> Document:
    return parse_document(read_text(path, MOST_BYTES), path)


def parse_document(text: str, path: Path) -> Document:
    lines: dict[Key, int] = {}
    problems: list[str] = []
    try:
        value = _build(yaml.parse(text, LOADER), path, lines, problems)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = mark.line + 1 if mark else 1
        cause = " ".join(filter(None, (error.problem, error.context)))
        if error.context_mark and error.context_mark.line + 1 != line:
            cause += f" that starts on line {error.context_mark.line + 1}"
        if re.match(r" *\t", "".join(text.split("\n")[line - 1 : line])):
            cause = "this line is indented with a tab. Use spaces"
        raise SpecError(f"{path}:{line}: not valid YAML: {cause}") from None
    except yaml.YAMLError:
        raise SpecError(f"{path}:1: not a text file: it holds control characters") from None
    if value is None:
        raise SpecError(f"{path}:1: the file is empty")
    return Document(path, text, value, lines, problems)


def _build(events: Iterator[Any], path: Path, lines: dict[Key, int], problems: list[str]) -> Any:
    """Build plain values from parser events, so that nesting and aliases are bounded as read."""
    anchors: dict[str, tuple[Any, int, int]] = {}
    nodes = characters = 0

    def build(event: Any, key: Key) -> Any:
        nonlocal nodes, characters
        where = f"{path}:{event.start_mark.line + 1}"
        lines.setdefault(key, event.start_mark.line + 1)
        before = nodes, characters
        value: Any
        if len(key) > MOST_DEPTH:
            raise SpecError(f"{where}: nested more than {MOST_DEPTH} levels deep")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise SpecError(f"{where}: `*{event.anchor}` refers to nothing above it")
            value, size, length = anchors[event.anchor]
            nodes, characters = nodes + size, characters + length
        elif isinstance(event, yaml.ScalarEvent):
            nodes, characters = nodes + 1, characters + len(event.value)
            value = None if not event.style and event.value in ("", "~", "null") else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            nodes, value = nodes + 1, []
            while not isinstance(entry := next(events), yaml.SequenceEndEvent):
                value.append(build(entry, (*key, len(value))))
        else:
            nodes, value = nodes + 1, {}
            while not isinstance(entry := next(events), yaml.MappingEndEvent):
                line = entry.start_mark.line + 1
                if not isinstance(entry, yaml.ScalarEvent):
                    raise SpecError(f"{path}:{line}: text that starts with {{ or [ needs quotes")
                if (name := entry.value) in value:
                    first = lines[(*key, name)]
                    problems.append(f"{path}:{line}: `{name}` is already set on line {first}")
                lines[(*key, name)] = line
                value[name] = build(next(events), (*key, name))
        if nodes > MOST_NODES or characters > MOST_TEXT:
            raise SpecError(f"{where}: too large, at over {MOST_NODES:,} values or 16 MB of text")
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            anchors[event.anchor] = value, nodes - before[0], characters - before[1]
        return value

    starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
    values = [build(next(events), ()) for _ in starts]
    if len(values := [value for value in values if value is not None]) > 1:
        raise SpecError(f"{path}:1: holds several YAML documents. Remove the `---` between them.")
    return values[0] if values else None
