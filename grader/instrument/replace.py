"""Put new data in the place of the old, in the container and number type that the student chose."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from grader.instrument.sites import Item, Site, flatten, same
from grader.instrument.survey import Leaf, Place


def changes(sites: list[Site], data: dict[str, Any]) -> dict[int, Callable[[Any], Any]]:
    """For each hooked place, a function from the value as written to the value to use."""
    found: dict[int, Callable[[Any], Any]] = {}
    numbers: list[tuple[Leaf, Any]] = []
    for site in sites:
        new = data.get(site.item.name, site.item.value)
        if new == site.item.value and not site.retyped:
            continue
        if not site.cells:
            found[site.places[0].key] = partial(_whole, site.item, site.retyped, new)
        elif len(values := flatten(new)) == len(site.item.values):
            numbers += zip(site.leaves, (values[cell] for cell in site.cells), strict=True)
    return found | {place.key: change for place, change in typed_numbers(numbers).items()}


def typed_numbers(numbers: list[tuple[Leaf, Any]]) -> dict[Place, Callable[[Any], Any]]:
    """The same for single numbers, of which one string may hold several."""
    found: dict[Place, Callable[[Any], Any]] = {}
    texts: dict[Place, dict[tuple[int, int], Any]] = {}
    for leaf, new in numbers:
        if leaf.span:
            texts.setdefault(leaf.place, {})[leaf.span] = new
        else:
            found[leaf.place] = partial(_number, new)
    return found | {place: partial(_text, spans) for place, spans in texts.items()}


def by_value(items: Sequence[Item], data: dict[str, Any], old: Any) -> Any:
    """Any value, or its replacement if it is one of these items."""
    size = len(old) if type(old) in (list, tuple) else getattr(old, "size", None)
    for item in items:
        if type(size) is int and size in (len(item.value), len(item.values)):
            new = _whole(item, False, data.get(item.name, item.value), old)
            if new is not old:
                return new
    return old


def _number(new: Any, old: Any) -> Any:
    return float(new) if isinstance(old, float) and not isinstance(new, str) else new


def _text(spans: dict[tuple[int, int], Any], old: str) -> str:
    parts, done = [], 0
    for (start, end), value in sorted(spans.items()):
        parts += [old[done:start], _spelled(value, old[start:end])]
        done = end
    return "".join(parts) + old[done:]


def _spelled(new: Any, old: str) -> str:
    """Digits stay digits where they can, since the script may read them with `int`."""
    if not old.isdigit() or isinstance(new, str) or new % 1:
        return str(new)
    return str(int(new)).zfill(len(old) if old.startswith("0") else 0)


def _whole(item: Item, retyped: bool, new: Any, old: Any) -> Any:
    is_array = type(old).__module__.startswith("numpy") and hasattr(old, "tolist")
    if isinstance(old, range) and len(old) != len(item.values):
        return old
    before = flatten(old.tolist() if is_array else old)
    if not (retyped or same(before, item.values)):
        return old
    values = flatten(new)
    if is_array:
        import numpy as np

        array = np.array(new)
        if array.dtype.kind == "i" or old.dtype.kind == "f":
            array = array.astype(old.dtype)
        if array.size == old.size and array.shape == np.shape(item.value):
            array = array.reshape(old.shape)
        elif old.ndim > array.ndim:
            array = array.reshape(-1, 1)
        return array.view(type(old)) if isinstance(old, np.ndarray) else array[()]
    if len(values) == len(before) and _width(new) == _width(item.value):
        return _refill(old, iter(values))
    return _rebuild(old, new)


def _width(value: Any) -> int:
    return len(flatten(value[0])) if isinstance(value, list) and value else 1


def _refill(old: Any, values: Iterator[Any]) -> Any:
    if isinstance(old, list | tuple | range):
        parts = [_refill(part, values) for part in old]
        return tuple(parts) if isinstance(old, tuple) else parts
    return _number(next(values), old)


def _rebuild(old: Any, new: Any) -> Any:
    """Data of another size, with each level in the type of the old data's first entry."""
    if not isinstance(old, list | tuple):
        return new if isinstance(new, list) else _number(new, old)
    parts = [_rebuild(old[0], part) for part in (new if isinstance(new, list) else [new])]
    return type(old)(parts)
