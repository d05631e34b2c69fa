"""Line charts in SVG."""

import itertools
import math
from collections.abc import Callable
from html import escape

from loadtest.prometheus import Series

COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444"]
LEFT, RIGHT, TOP, BOTTOM = 62, 385, 10, 160

# For each of Grafana's units, the multiples to write it in, smallest first.
SCALES: dict[str, list[tuple[float, str]]] = {
    "s": [(1e-3, " ms"), (1, " s"), (86400, " days")],
    "bytes": [(1e6, " MB")],
    "percentunit": [(0.01, "%")],
    "ops": [(1, "/s")],
}


def ticks(largest: float) -> list[float]:
    """Round numbers from 0 to `largest` or just beyond."""
    largest = largest if largest > 0 else 1
    power = 10.0 ** math.floor(math.log10(largest / 4))
    step = next(n * power for n in (1, 2, 5, 10) if n * power * 5 >= largest)
    return [index * step for index in range(math.ceil(largest / step) + 1)]


def _stretch(low: float, high: float, start: int, end: int) -> Callable[[float], float]:
    return lambda value: round(start + (value - low) / (high - low) * (end - start), 1)


def line_chart(series: Series, unit: str, x_labels: dict[float, str], gap: float) -> str:
    """Points further apart than `gap` are not joined."""
    if not series:
        return '<p class="empty">None in this run.</p>'
    points = [point for line in series.values() for point in line]
    largest = max(y for _, y in points)
    size, suffix = max((s for s in SCALES[unit] if s[0] <= largest), default=SCALES[unit][0])
    levels = ticks(largest / size)
    last = max(*x_labels, *(x for x, _ in points))
    to_x = _stretch(0, last, LEFT, RIGHT) if last > 0 else _stretch(-1, 1, LEFT, RIGHT)
    to_y = _stretch(0, levels[-1] * size, BOTTOM, TOP)

    shapes, legend = [], []
    for level in levels:
        y = to_y(level * size)
        shapes.append(f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#e3e3e3"/>')
        shapes.append(
            f'<text x="{LEFT - 6}" y="{y + 4}" text-anchor="end">{level:g}{suffix}</text>'
        )
    for x, label in x_labels.items():
        place = f'x="{to_x(x)}" y="{BOTTOM + 17}" text-anchor="middle"'
        shapes.append(f"<text {place}>{escape(label)}</text>")
    for (name, line), colour in zip(sorted(series.items()), itertools.cycle(COLOURS)):
        path, previous = "", -math.inf
        for x, y in line:
            path += f"{'M' if x - previous > gap else 'L'}{to_x(x)} {to_y(y)}h0"
            previous = x
        width = 2 if len(line) > 1 else 6
        shapes.append(f'<path class="line" d="{path}" stroke="{colour}" stroke-width="{width}"/>')
        legend.append(f'<span><i style="background:{colour}"></i>{escape(name)}</span>')
    return f'<svg viewBox="0 0 410 184" role="img">{"".join(shapes)}</svg><p>{" ".join(legend)}</p>'
