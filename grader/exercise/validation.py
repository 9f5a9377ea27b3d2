"""Every way in which plain YAML values fail to fit a msgspec model, in an author's words."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Annotated, Any

import msgspec
import msgspec.inspect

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


def mismatches(key: Key, value: Any, kind: Any) -> Iterator[tuple[Key, str]]:
    """Walk the model beside the value, because msgspec stops at its first problem."""
    info = msgspec.inspect
    while isinstance(kind, info.Metadata):
        kind = kind.type
    union = kind.types if isinstance(kind, info.UnionType) else (kind,)
    options: list[Any] = [o.type if isinstance(o, info.Metadata) else o for o in union]
    structs = [option for option in options if isinstance(option, info.StructType)]
    if isinstance(value, dict) and structs:
        yield from _in_struct(key, value, structs)
    elif isinstance(value, dict) and (maps := [o for o in options if hasattr(o, "value_type")]):
        for name, entry in value.items():
            yield from mismatches((*key, name), entry, maps[0].value_type)
    elif isinstance(value, list) and (lists := [o for o in options if hasattr(o, "item_type")]):
        for index, entry in enumerate(value):
            yield from mismatches((*key, index), entry, lists[0].item_type)
    elif wanted := _wanted(value, options):
        name = next((f"`{part}`" for part in key[::-1] if isinstance(part, str)), "the file")
        found = f"`{value[:40]}`" if isinstance(value, str) else KINDS[_kind(value)]
        advice = " Put it in quotes." if wanted == "text" and value else ""
        yield key, f"{name} should be {wanted}, not {found}.{advice}"


def _in_struct(key: Key, value: dict[str, Any], structs: list[Any]) -> Iterator[tuple[Key, str]]:
    struct, tag = structs[0], structs[0].tag_field
    if tag:
        tags = {option.tag: option for option in structs}
        if not isinstance(name := value.get(tag), str) or name not in tags:
            cause = f"unknown {tag} `{name}`" if name else f"`{tag}` is missing"
            advice = nearest(str(name or ""), list(tags))
            if any(":" in written for written in value):
                advice = "Put a space after each colon."
            yield (*key, tag), f"{cause}. {advice}"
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
            yield from mismatches((*key, name), entry, fields[name].type)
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


def _wanted(value: Any, options: list[Any]) -> str:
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
