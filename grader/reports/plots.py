"""Data, fits and residuals as inline SVG. Shapes and dashes tell them apart, as well as colour."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from grader.result import Plot
from grader.text import clipped, printable

WIDTH, HEIGHT = 340, 230
TOP, RIGHT, BOTTOM = 22, 14, 38
HUGE = 1e300  # beyond this a difference of two values can overflow
CROWD = 60  # more points than this are drawn smaller

# Each marker is a path from its point, with `r` for its radius and `d` for its diameter.
DOT = "h0"
SQUARE = "m-{r} -{r}h{d}v{d}h-{d}z"
CROSS = "m-{r} -{r}l{d} {d}m0 -{d}l-{d} {d}"

Points = Iterable[tuple[float, float]]


class Figure(NamedTuple):
    svg: str
    legend: tuple[tuple[str, str], ...]
    """A small SVG and its meaning, for each series."""
    remark: str = ""


class Axis(NamedTuple):
    low: float
    high: float

    def share(self, value: float) -> float:
        """How far along the axis a value is, held to a range that browsers draw correctly."""
        return max(-50.0, min(50.0, (value - self.low) / (self.high - self.low)))

    def ticks(self, most: int) -> list[tuple[float, str]]:
        rough = (self.high - self.low) / most
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * m for m in (1, 2, 5, 10, 20) if power * m >= rough)
        size = max(abs(self.low), abs(self.high))
        digits = max(6, math.ceil(math.log10(size / power)) + 1)
        steps = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(k * step, f"{k * step:.{digits}g}".replace("-", "−")) for k in steps]


class Series(NamedTuple):
    name: str
    style: str
    points: Sequence[tuple[float, float]]
    marker: str = ""
    """Empty for a line."""


def data_figure(plot: Plot) -> Figure:
    """The data alone, for a student who has yet to fit it."""
    return _figure("The data", plot.x_label, plot.y_label, [_data(plot)])._replace(legend=())


# Everyone who is right, or wrong in the same way, has the same plot.
@lru_cache(maxsize=64)
def fit_figures(plot: Plot) -> tuple[Figure, ...]:
    """The student's fit beside the right one, and the residuals of each."""
    if not plot.fitted:
        return (data_figure(plot),)

    def fit(name: str, style: str, curve: Points, fitted: Sequence[float], marker: str) -> Series:
        if plot.curve:
            return Series(name, style, list(curve))
        return Series(name, style, list(zip(plot.x, fitted, strict=False)), marker)

    def residuals(fitted: Sequence[float]) -> list[tuple[float, float]]:
        return [(x, y - f) for x, y, f in zip(plot.x, plot.y, fitted, strict=False)]

    fits = [fit("right fit", "right", plot.curve, plot.fitted, SQUARE), _data(plot)]
    yours = fit("your fit", "yours", plot.student_curve, plot.student_fitted, CROSS)
    # A perfect fit leaves only rounding error, which would look like a pattern if magnified.
    noise = 1e-9 * max((abs(y) for y in plot.y if abs(y) < HUGE), default=1.0)
    return (
        _figure("The data and the fits", plot.x_label, plot.y_label, fits, yours),
        _figure(
            "Residuals of the fits",
            plot.x_label,
            "residual",
            [Series("right fit", "right", residuals(plot.fitted), SQUARE)],
            Series("your fit", "yours", residuals(plot.student_fitted), CROSS),
            include=(-noise, noise),
        ),
    )


def _data(plot: Plot) -> Series:
    return Series("data", "data", list(zip(plot.x, plot.y, strict=False)), DOT)


def _axis(values: Iterable[float], wanted: Iterable[float] = ()) -> Axis:
    """A range with all the `values`, and the `wanted` ones that would not squash them flat."""
    usable = [value for value in values if abs(value) < HUGE]
    low, high = min(usable, default=0.0), max(usable, default=0.0)
    if high - low <= max(1e-13 * abs(high), 1e-290):
        half = abs(high) / 10 if abs(high) > 1e-280 else 1.0
        low, high = low - half, high + half
    reach = 8 * (high - low)
    near = [low, high, *(value for value in wanted if low - reach <= value <= high + reach)]
    margin = 0.07 * (max(near) - min(near))
    return Axis(min(near) - margin, max(near) + margin)


def _figure(
    title: str,
    x_label: str,
    y_label: str,
    series: list[Series],
    yours: Series | None = None,
    include: tuple[float, ...] = (),
) -> Figure:
    known = [point for one in series for point in one.points]
    theirs = [y for _, y in yours.points] if yours else []
    across = _axis(x for x, _ in known)
    up = _axis([*include, *(y for _, y in known)], theirs)
    if yours and theirs:
        series = [*series, yours]
    y_ticks, x_ticks = up.ticks(6), across.ticks(7)
    if max(len(text) for _, text in x_ticks) > 5:
        x_ticks = across.ticks(3)
    left = 12 + 7 * max(len(text) for _, text in y_ticks)
    width, height = WIDTH - left - RIGHT, HEIGHT - TOP - BOTTOM

    def pixel(x: float, y: float) -> tuple[float, float]:
        return across.share(x) * width, (1 - up.share(y)) * height

    parts = [f'<svg class="plot" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title}">']
    for value, text in y_ticks:
        y = TOP + pixel(0, value)[1]
        style = "zero" if include and value == 0 else "grid"
        parts.append(f'<path class="{style}" d="M{left} {y:.1f}h{width}"/>')
        parts.append(_text(left - 6, y + 4, text, "end"))
    parts += [_text(left + pixel(v, 0)[0], TOP + height + 16, text) for v, text in x_ticks]
    parts += [
        f'<path class="axis" d="M{left} {TOP}v{height}h{width}"/>',
        _text(left + width / 2, HEIGHT - 5, _label(x_label)),
        _text(4, 12, _label(y_label), "start"),
        # A nested svg clips what leaves the frame, and needs no id that two plots could share.
        f'<svg x="{left}" y="{TOP}" width="{width}" height="{height}">',
    ]
    for one in series:
        drawable = [pixel(x, y) for x, y in one.points if not (math.isnan(x) or math.isnan(y))]
        parts.append(_path(one, drawable))
    outside = sum(not up.low <= y <= up.high for y in theirs)
    remark = f"{'Your' if outside == len(theirs) else 'Part of your'} fit is off the scale."
    legend = tuple((_key(one), one.name) for one in sorted(series, key=lambda one: one.name))
    return Figure("".join(parts) + "</svg></svg>", legend, remark if outside else "")


def _path(series: Series, pixels: Sequence[tuple[float, float]]) -> str:
    # One point for each cell of a fine grid bounds the size, and unlike sampling keeps outliers.
    cell = 3 if series.marker else 1
    spots = {(x // cell, y // cell): (x, y) for x, y in pixels}.values()
    if not series.marker:
        path = "L".join(f"{x:.1f} {y:.1f}" for x, y in spots)
        return f'<path class="{series.style} line" d="M{path or "0 0"}"/>'
    crowded = len(pixels) > CROWD
    radius = 1.5 if crowded else 4
    marker = series.marker.format(r=radius, d=2 * radius)
    path = "".join(f"M{x:.1f} {y:.1f}{marker}" for x, y in spots if -9 < y < HEIGHT)
    return f'<path class="{series.style}{" crowded" * crowded}" d="{path}"/>'


def _key(series: Series) -> str:
    shape = _path(series, [(14, 6)] if series.marker else [(1, 6), (27, 6)])
    return f'<svg class="key" viewBox="0 0 28 12" aria-hidden="true">{shape}</svg>'


def _label(text: str) -> str:
    return escape(clipped(printable(text, keep=""), 44))


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{text}</text>'
