"""Say whether two marks are in the same place, and say where that is."""

from dataclasses import dataclass
from typing import Any

from grader.model.config import Tolerance
from grader.protocol.figures.drawing import COLUMNS, Axis, Kind, Marks, Panel, columns_on
from grader.protocol.optional_numpy import np

# Libraries work out the same position in different ways, and some in single precision.
_ROUNDING = 2e-7
_SECONDS_IN_A_DAY = 86_400


@dataclass(frozen=True)
class Ruler:
    """One axis of the reference's panel, with the distance within which two places are the same."""

    axis: Axis
    # The least and the greatest of the reference's data, and the allowance, all after `scaled`.
    low: float
    high: float
    allowance: float

    @property
    def span(self) -> float:
        """The range of the reference's data, or 1 if it has none."""
        return self.high - self.low or 1.0

    def scaled(self, values: Any) -> np.ndarray:
        """Return values as distances along the axis."""
        return _scaled(self.axis, values)

    def words(self, value: float) -> str:
        """Return a place on the axis as a student would say it."""
        for position, name in self.axis.names:
            if position == value:
                return repr(name)
        if self.axis.is_dates and abs(value) < 1e7:
            moment = np.datetime64(round(value * _SECONDS_IN_A_DAY), "s")
            return str(np.datetime_as_string(moment, unit="auto"))
        return f"{value:.6g}"


@dataclass(frozen=True)
class Rulers:
    """The rulers of a panel, and the exercise's tolerance."""

    x: Ruler
    y: Ruler
    tolerance: Tolerance

    def of_columns(self, count: int, is_horizontal: bool = False) -> list[Ruler]:
        """Return the ruler for each column of a mark's rows."""
        along, across = (self.y, self.x) if is_horizontal else (self.x, self.y)
        return [along] + [across] * (count - 1)

    def in_allowances(self, rows: np.ndarray, is_horizontal: bool = False) -> np.ndarray:
        """Return rows in such units that two places are the same if they are within 1."""
        rulers = self.of_columns(rows.shape[1], is_horizontal)
        columns = zip(rulers, rows.T, strict=True)
        return np.column_stack(
            [ruler.scaled(column) / ruler.allowance for ruler, column in columns]
        )

    def nearest(
        self, rows: np.ndarray, others: np.ndarray, is_horizontal: bool = False
    ) -> np.ndarray:
        """Return, for each row, the index of one of `others` in the same place; or -1."""
        return _matches(*(self.in_allowances(part, is_horizontal) for part in (rows, others)))

    def place(self, point: np.ndarray) -> str:
        """Return a point as a student would say it."""
        return f"({self.x.words(point[0])}, {self.y.words(point[1])})"

    def are_close(self, actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """Tell which numbers agree, of some that lie on neither axis."""
        size = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        absolute = self.tolerance.absolute + 1e-12 * size
        relative = max(self.tolerance.relative, _ROUNDING)
        return np.asarray(np.isclose(actual, expected, relative, absolute, equal_nan=True))


def rulers_of(panel: Panel, tolerance: Tolerance) -> Rulers:
    """Return the rulers of the reference's panel. Closeness is relative to its data's range."""
    rulers = []
    for name, axis in (("x", panel.x), ("y", panel.y)):
        values = coordinates(panel.marks, name)
        values = _scaled(axis, values[values > 0] if axis.scale == "log" else values)
        low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
        size = max(abs(low), abs(high)) or 1.0
        allowance = tolerance.relative * (high - low or size) + _ROUNDING * size
        allowance += 0 if axis.scale == "log" else tolerance.absolute
        rulers.append(Ruler(axis, float(low), float(high), float(allowance)))
    return Rulers(rulers[0], rulers[1], tolerance)


def of_kind(marks: list[Marks], *kinds: Kind) -> list[Marks]:
    """Return the marks of these kinds."""
    return [found for found in marks if found.kind in kinds]


def has_look_alikes(marks: list[Marks]) -> bool:
    """Tell whether marks with different labels look the same, so that no legend can help."""
    entries = {(found.colour, found.style, found.label) for found in marks if found.label}
    return len({(colour, style) for colour, style, _ in entries}) < len(entries)


def rows_of(marks: list[Marks], columns: int = 2) -> np.ndarray:
    """Return the rows of all these marks, which must be of one kind."""
    return np.concatenate([found.rows for found in marks] or [np.empty((0, columns))])


def coordinates(marks: list[Marks], axis: str) -> np.ndarray:
    """Return all the places on one axis that these marks reach."""
    parts = [np.empty(0)]
    for found in of_kind(marks, *COLUMNS):
        values = found.rows[:, columns_on(found, axis)].ravel()
        if found.role != "endless" or np.ptp(values) == 0:
            parts.append(values[np.isfinite(values)])
    return np.concatenate(parts)


def _scaled(axis: Axis, values: Any) -> np.ndarray:
    values = np.asarray(values, float)
    # The foot of a bar may be at 0, which a log scale puts out of sight.
    return np.asarray(np.log10(np.maximum(values, 1e-300)) if axis.scale == "log" else values)


def _matches(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return, for each row, the index of one of `others` within 1 in every column; or -1."""
    by_cell = {cell: index for index, cell in enumerate(map(tuple, np.round(others).tolist()))}
    found = np.array([by_cell.get(tuple(cell), -1) for cell in np.round(rows).tolist()], int)
    # Rows that are close may still round differently. Search along the column that varies most.
    column = int(np.argmax([len(np.unique(values)) for values in others.T]))
    order = np.argsort(others[:, column])
    starts = np.searchsorted(others[order, column], rows[:, column] - 1)
    ends = np.searchsorted(others[order, column], rows[:, column] + 1, side="right")
    for index in np.flatnonzero((found < 0) & (starts < ends)):
        candidates = order[starts[index] : ends[index]]
        distances = np.abs(others[candidates] - rows[index]).max(axis=1)
        if distances.min() <= 1:
            found[index] = candidates[distances.argmin()]
    return found
