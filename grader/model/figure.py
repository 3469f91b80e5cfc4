"""What an assignment's plots draw. A page lays the student's figure over the expected one."""

from msgspec import Struct


class Curve(Struct, frozen=True, tag="curve"):
    """A line through points."""

    x: list[float | None]
    y: list[float | None]
    label: str = ""


class Rule(Struct, frozen=True, tag="rule"):
    """A vertical line, such as a boundary or a threshold."""

    x: float | None
    label: str = ""


class Dots(Struct, frozen=True, tag="dots"):
    """Data shown for context, coloured by `groups` (0, 1, ...)."""

    x: list[float]
    y: list[float]
    groups: list[int]


class Regions(Struct, frozen=True, tag="regions"):
    """A class number (0, 1, ...) for each cell of an even grid: `classes[y index][x index]`."""

    x: list[float]
    y: list[float]
    classes: list[list[int]]


class Counts(Struct, frozen=True, tag="counts"):
    """A small table, such as a confusion matrix. It fills its figure alone."""

    values: list[list[float | None]]
    rows: list[str]
    columns: list[str]


Layer = Curve | Rule | Dots | Regions | Counts


class Figure(Struct, frozen=True):
    """One drawn plot: its labels and its layers."""

    title: str
    x_label: str
    y_label: str
    layers: list[Layer]


class Picture(Struct, frozen=True):
    """A plot as the reference draws it, with the exercises that it shows."""

    exercises: list[str]
    expected: Figure


class PageAssets(Struct, frozen=True):
    """What every page of an assignment shares."""

    formulas: dict[str, str]  # MathML, by exercise
    pictures: dict[str, Picture]
