"""The packages that only lay out a table or a panel. Their cells become rows of plain text."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from grader.runtime.patches import around
from grader.runtime.standins import Act, without_markup


def tabulate(
    tabular_data: Any,
    headers: Any = (),
    tablefmt: object = None,
    floatfmt: Any = "",
    *_: object,
    showindex: Any = "default",
    **__: object,
) -> str:
    keys, rows = _keys_and_rows(tabular_data, showindex not in (False, "never"))
    if isinstance(headers, Mapping):
        headers = [headers.get(key, key) for key in keys]
    elif isinstance(headers, str):
        headers = keys if headers == "keys" else rows.pop(0) if headers == "firstrow" else ()
    # Too few headers belong to the last columns.
    missing = len(rows[0]) - len(headers) if rows and len(headers) else 0
    formats = [floatfmt] * max(map(len, rows), default=0) if isinstance(floatfmt, str) else floatfmt
    return _laid_out([*[""] * missing, *headers], rows, formats)


def _keys_and_rows(table: Any, with_index: bool) -> tuple[list[Any], list[list[Any]]]:
    if hasattr(table, "itertuples"):
        return list(table.columns), [list(row) for row in table.itertuples(index=with_index)]
    if isinstance(table, Mapping):
        return list(table), [list(row) for row in zip_longest(*table.values(), fillvalue="")]
    rows = list(table)
    if rows and isinstance(rows[0], Mapping):
        keys = list({key: None for row in rows for key in row})
        return keys, [[row.get(key, "") for key in keys] for row in rows]
    return [], [list(row) if isinstance(row, Iterable) else [row] for row in rows]


def _laid_out(headers: list[Any], rows: list[list[Any]], formats: Iterable[str] = ()) -> str:
    by_column = dict(enumerate(formats))
    lines = [list(map(str, headers))] if any(map(str, headers)) else []
    lines += [[_cell(cell, by_column.get(at)) for at, cell in enumerate(row)] for row in rows]
    widths = [max(map(len, column)) for column in zip_longest(*lines, fillvalue="")]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _cell(value: object, spec: str | None) -> str:
    return format(value, spec or ".12g") if isinstance(value, float) else str(value)


def _pretty_table(table: Any, field_names: Any = None, **options: Any) -> Any:
    rows: list[list[Any]] = []

    def add_column(name: str, column: Iterable[Any], *_: object, **__: object) -> None:
        table.field_names = [*table.field_names, name]
        cells = list(column)
        rows[:] = [[*row, cell] for row, cell in zip(rows or [[]] * len(cells), cells, strict=True)]

    def text(**_: object) -> str:
        names, given = list(table.field_names), table.float_format
        specs = [given.get(name) if isinstance(given, dict) else given for name in names]
        return _laid_out(names, rows, [f"{spec.rstrip('f')}f" if spec else "" for spec in specs])

    vars(table).update(
        field_names=[] if field_names is None else field_names,
        float_format=options.get("float_format", {}),
        add_row=lambda row, **_: rows.append(list(row)),
        add_rows=lambda more, **_: rows.extend(map(list, more)),
        add_column=add_column,
        clear_rows=rows.clear,
        get_string=text,
        _text=text,
    )
    return table


def _rich_table(table: Any, *columns: object, **_: object) -> Any:
    headers, rows = list(columns), list[list[Any]]()
    vars(table).update(
        add_column=lambda header="", *_, **__: headers.append(header),
        add_row=lambda *cells, **_: rows.append([without_markup(str(cell)) for cell in cells]),
        _text=lambda: _laid_out([without_markup(str(header)) for header in headers], rows),
    )
    return table


def _rich_text(made: Any, content: object = "", *_: object, **__: object) -> Any:
    parts = [content]
    made.append = lambda more, *_, **__: parts.append(more)
    made._text = lambda: without_markup("".join(map(str, parts)))
    return made


def adapt_pandas(module: Any) -> None:
    """Where the optional package for a format is not here, the table is plain text."""

    def plainly(original: Any, table: Any, buf: Any = None, *args: Any, **options: Any) -> Any:
        with suppress(ImportError):
            return original(table, buf, *args, **options)
        number = options.get("float_format")
        if isinstance(spec := options.get("floatfmt"), str):
            number = f"{{:{spec}}}".format
        return table.to_string(buf, index=options.get("index", True), float_format=number)

    for kind in (module.DataFrame, module.Series):
        around(kind, "to_markdown")(plainly)
        around(kind, "to_latex")(plainly)


ACTS: dict[str, Act] = {
    "tabulate.tabulate": lambda _, *args, **options: tabulate(*args, **options),
    "prettytable.PrettyTable": _pretty_table,
    "rich.Table": _rich_table,
    "rich.grid": _rich_table,
    **{f"rich.{name}": _rich_text for name in ("Column", "Markdown", "Panel", "Text", "fit")},
}
