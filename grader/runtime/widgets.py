"""ipywidgets with nobody to move them: a function is called once, on the start values."""

import io
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from typing import Any

from grader.runtime.standins import Act, StandIn

_UNSET = object()
_NUMBERS = ("IntSlider", "FloatSlider", "IntText", "FloatText", "BoundedIntText")
_OTHERS = """BoundedFloatText FloatLogSlider Checkbox ToggleButton ToggleButtons Dropdown
    RadioButtons Select SelectionSlider Text fixed"""


def acts(display: Callable[[object], object]) -> dict[str, Act]:
    def interact(made: StandIn, function: Any = None, /, *_: object, **controls: Any) -> Any:
        if function is None:
            return lambda function: interact(made, function, **controls)
        # What a call that fails has printed is dropped with it.
        with suppress(Exception, SystemExit):
            with redirect_stdout(io.StringIO()) as printed:
                display(function(**_start_values(function, controls)))
            sys.stdout.write(printed.getvalue())
        return made if "interactive" in made._path else function

    def interactive_output(made: StandIn, function: Any, controls: dict[str, Any]) -> Any:
        return interact(made, function, **controls)

    named: dict[str, Act] = dict.fromkeys((*_NUMBERS, *_OTHERS.split()), _widget)
    named |= dict.fromkeys(("interact", "interact_manual", "interactive"), interact)
    named["interactive_output"] = interactive_output
    return {f"ipywidgets.{name}": act for name, act in named.items()}


def _widget(made: Any, value: Any = _UNSET, *_: object, **options: Any) -> Any:
    with suppress(Exception):  # Without a value, it is a stand-in like any other.
        if value is not _UNSET:
            made.value = value
        elif "options" in options:
            made.value = _first(options["options"])
        elif made._path.endswith(_NUMBERS):
            made.value = min(max(0, options.get("min", 0)), options.get("max", 100))
    return made


def _start_values(function: Callable[..., Any], controls: dict[str, Any]) -> dict[str, Any]:
    import inspect

    values = {}
    for name, parameter in inspect.signature(function).parameters.items():
        default = _UNSET if parameter.default is parameter.empty else parameter.default
        control = controls.get(name, default)
        if isinstance(control, StandIn):
            values[name] = control.value
        elif isinstance(control, tuple | list | dict | range):
            has_own = default is not _UNSET and default is not control
            values[name] = default if has_own else _start(control)
        elif control is not _UNSET:
            values[name] = control
    return values


def _start(control: Any) -> Any:
    """A slider, given as `(min, max)` or `(min, max, step)`, starts in its middle."""
    if not isinstance(control, tuple):
        return _first(control)
    low, high, *step = control
    half = (high - low) // 2 if all(isinstance(n, int) for n in control) else (high - low) / 2
    return low + (half // step[0] * step[0] if step else half)


def _first(options: Any) -> Any:
    first = next(iter(options.values() if isinstance(options, Mapping) else options))
    return first[1] if isinstance(first, tuple) and len(first) == 2 else first
