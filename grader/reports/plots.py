"""A figure as inline SVG, with the student's version laid over the expected one."""

import math
from dataclasses import dataclass
from itertools import groupby

from markupsafe import Markup

from grader.model.figure import Curve, Dots, Figure, Layer, Regions, Rule
from grader.reports.pages import render

WIDTH, HEIGHT = 460, 270
LEFT, RIGHT, TOP, BOTTOM = 56, 448, 12, 226


@dataclass(frozen=True)
class Axis:
    """The range of values that an axis shows, and where it starts and ends in the picture."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, right: list[float], given: list[float], start: float, end: float) -> "Axis":
        """Fit the expected values, and as much of the student's as leaves those readable."""
        low, high = min(right, default=0), max(right, default=1)
        span = (high - low) or 1
        low = max(min([low, *given]), low - span)
        high = min(max([high, *given]), high + span)
        return cls(low - span / 40, high + span / 40, start, end)

    def __call__(self, value: float) -> float:
        position = self.start + (value - self.low) / (self.high - self.low) * (
            self.end - self.start
        )
        return round(min(max(position, -5000), 5000), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        rough = (self.high - self.low) / 6
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self(count * step), f"{count * step:.6g}") for count in counts]


@dataclass(frozen=True)
class Canvas:
    """Two axes, which turn a plot's data into SVG coordinates."""

    x: Axis
    y: Axis

    def path(self, curve: Curve) -> str:
        steps, pen = [], "M"
        for x, y in zip(curve.x, curve.y, strict=True):
            if x is None or y is None:
                pen = "M"
            else:
                steps.append(f"{pen}{self.x(x)} {self.y(y)}")
                pen = "L"
        return "".join(steps)

    def areas(self, regions: Regions, against: Regions | None = None) -> dict[int, str]:
        """A path for each class; or, under the key 1, one for the cells that differ."""
        rows = regions.classes
        if against:
            pairs = zip(rows, against.classes, strict=False)
            rows = [[int(a != b) for a, b in zip(*pair, strict=False)] for pair in pairs]
        width = (self.x(regions.x[-1]) - self.x(regions.x[0])) / max(len(regions.x) - 1, 1)
        height = (self.y(regions.y[0]) - self.y(regions.y[-1])) / max(len(regions.y) - 1, 1)
        paths: dict[int, str] = {}
        for y, row in zip(regions.y, rows, strict=False):
            left, top = self.x(regions.x[0]) - width / 2, self.y(y) - height / 2
            for number, run in groupby(row):
                length = width * len(list(run))
                box = f"M{left:.1f} {top:.1f}h{length:.1f}v{height:.1f}H{left:.1f}z"
                paths[number] = paths.get(number, "") + box
                left += length
        return paths


def figure_html(expected: Figure, given: Figure | None = None) -> Markup:
    """Return the reference's plot as HTML, with the student's drawn over it if that is given."""
    theirs = given.layers if given else []
    canvas = Canvas(
        Axis.around(_values(expected.layers, "x"), _values(theirs, "x"), LEFT, RIGHT),
        Axis.around(_values(expected.layers, "y"), _values(theirs, "y"), BOTTOM, TOP),
    )
    html = render(
        "figure.html.j2",
        figure=expected,
        right=_by_kind(expected.layers),
        given=_by_kind(theirs),
        compared=bool(given),
        canvas=canvas,
        box={
            "width": WIDTH,
            "height": HEIGHT,
            "left": LEFT,
            "right": RIGHT,
            "top": TOP,
            "bottom": BOTTOM,
        },
    )
    return Markup(html)


def _by_kind(layers: list[Layer]) -> dict[str, list[Layer]]:
    kinds = ("curve", "rule", "dots", "regions", "counts")
    return {kind: [each for each in layers if each.__struct_config__.tag == kind] for kind in kinds}


def _values(layers: list[Layer], axis: str) -> list[float]:
    values: list[float | None] = []
    for layer in layers:
        if isinstance(layer, Curve | Dots | Regions):
            values += getattr(layer, axis)
        elif isinstance(layer, Rule) and axis == "x":
            values.append(layer.x)
    return [value for value in values if value is not None]
