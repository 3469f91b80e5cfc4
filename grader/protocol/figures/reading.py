"""Read the panels of a figure: their titles, axes, marks and legends."""

from collections.abc import Container
from typing import Any

from grader.protocol.figures.artists import marks_of
from grader.protocol.figures.drawing import COLUMNS, Axis, Drawing, Marks, Panel, columns_on
from grader.protocol.figures.legends import label_marks, legends_of
from grader.protocol.figures.looks import is_a, is_shown
from grader.protocol.optional_numpy import np

# pandas writes this above a box plot without being asked.
_PANDAS_TITLE = "Boxplot grouped by"


def read_drawing(value: Any, *, with_twins: bool = True) -> Drawing:
    """Return what a figure or a panel shows, or one that `value` holds or belongs to.

    `with_twins` adds to a lone panel those that lie on top of it, such as a second y axis.
    """
    if (found := _axes_in(value, with_twins)) is None:
        is_data = type(value).__module__.partition(".")[0] in ("builtins", "numpy", "pandas")
        return Drawing([], type(value).__name__, is_data)
    return Drawing([read_panel(axes) for axes in found])


def panels_of(figure: Any) -> list[Any]:
    """Return a figure's `Axes` from top left to bottom right. A colour bar is none."""
    panels = [
        axes
        for axes in figure.axes
        if axes.get_visible() and axes.get_label() != "<colorbar>" and "_colorbar" not in vars(axes)
    ]
    places = [axes.get_subplotspec() for axes in panels]
    if any(place is None for place in places):
        return panels
    return sorted(panels, key=lambda axes: axes.get_subplotspec().get_topmost_subplotspec().num1)


def artists_of(axes: Any) -> list[Any]:
    """Return all that has been drawn on a panel, but for its texts and legends."""
    others = [artist for artist in axes.artists if not is_a(artist, "Legend", "OffsetBox")]
    return [*axes.lines, *axes.collections, *axes.patches, *axes.images, *axes.tables, *others]


def read_panel(axes: Any, without: Container[Any] = ()) -> Panel:
    """Return what one `Axes` shows, leaving out the artists in `without`."""
    try:
        return _panel(axes, without)
    except Exception as error:  # it must not pass for an error in the student's code
        axis = Axis("", "linear", (0, 1), False, [], False, False, [])
        unread = Marks("unread", np.empty(0), name=f"panel ({error!r})")
        return Panel([], "", "", axis, axis, "", [unread], [], [])


def _panel(axes: Any, without: Container[Any]) -> Panel:
    figure = axes.figure
    marks = marks_of(axes, [artist for artist in artists_of(axes) if artist not in without])
    legend = label_marks([found for found in legends_of(axes) if found not in without], marks)
    notes = [text.get_text() for text in axes.texts if is_shown(text) and text not in without]
    for found in marks:
        if found.kind == "slices" and found.given_label and found.given_label in notes:
            notes.remove(found.given_label)
            found.label = found.given_label
    x, y = _axis(axes, "x", figure.get_supxlabel()), _axis(axes, "y", figure.get_supylabel())
    if any(artist in without for artist in artists_of(axes)):
        _forget_old_categories(x, marks, "x")
        _forget_old_categories(y, marks, "y")
    if getattr(axes, "freq", None) is not None:
        _turn_periods_into_dates(axes.freq, x, marks)
    titles = [axes.get_title(side) for side in ("center", "left", "right")]
    figure_title = figure.get_suptitle()
    return Panel(
        titles=[title for title in titles if title.strip()],
        figure_title="" if figure_title.startswith(_PANDAS_TITLE) else figure_title,
        projection=axes.name,
        x=x,
        y=y,
        z_label=axes.get_zlabel() if axes.name == "3d" else "",
        marks=marks,
        legend=legend,
        notes=[note for note in notes if note.strip()],
    )


def _axes_in(value: Any, with_twins: bool) -> list[Any] | None:
    """Return the panels that a value stands for, or None if it is not of matplotlib."""
    if isinstance(value, list | tuple | np.ndarray):  # `(figure, axes)`, or what `plot` returns
        items = value.flat if isinstance(value, np.ndarray) else value
        parts = [_axes_in(item, with_twins) for item in items if not np.isscalar(item)]
        return list({id(axes): axes for part in parts for axes in part or ()}.values()) or None
    if is_a(value, "FigureBase"):
        return panels_of(value)
    if is_a(value, "_AxesBase"):
        place = value.get_position(original=True).bounds
        return [
            axes
            for axes in (panels_of(value.figure) if with_twins else ())
            if axes.get_position(original=True).bounds == place
        ] or [value]
    # An artist, a grid of seaborn's, or a display of scikit-learn's.
    for name in ("axes", "figure", "figure_"):
        if is_a(owner := getattr(value, name, None), "FigureBase", "_AxesBase"):
            return _axes_in(owner, with_twins)
    return None


def _axis(axes: Any, name: str, figure_label: str) -> Axis:
    axis = getattr(axes, f"{name}axis")
    sharing = getattr(axes, f"get_shared_{name}_axes")().get_siblings(axes)
    shared = sorted(getattr(other, f"{name}axis").get_label_text() for other in sharing)
    formatter, locator = axis.get_major_formatter(), axis.get_major_locator()
    is_categorical = is_a(formatter, "StrCategoryFormatter") or is_a(
        getattr(axis, "units", None), "UnitData"
    )
    start, end = getattr(axes, f"get_{name}lim")()
    names = {}
    if is_a(formatter, "StrCategoryFormatter") or (
        is_a(locator, "FixedLocator") and is_a(formatter, "FixedFormatter", "FuncFormatter")
    ):
        places = axis.get_majorticklocs()
        names = {
            float(place): str(text)
            for place, text in zip(places, formatter.format_ticks(places), strict=True)
            if is_categorical or min(start, end) <= place <= max(start, end)
        }
    return Axis(
        label=axis.get_label_text() or figure_label or shared[-1],
        scale=axis.get_scale(),
        limits=(float(start), float(end)),
        has_fixed_limits=not getattr(axes, f"get_autoscale{name}_on")(),
        names=sorted((place, text) for place, text in names.items() if text.strip()),
        is_categorical=is_categorical,
        is_dates=is_a(locator, "DateLocator") or "Date" in type(locator).__name__,
        periods=[],
    )


def _forget_old_categories(axis: Axis, marks: list[Marks], name: str) -> None:
    """Number an axis's categories as if these marks had been the first to be drawn on it."""
    if not axis.is_categorical:
        return
    names = dict(axis.names)
    columns = [found.rows[:, columns_on(found, name)] for found in marks if found.kind in COLUMNS]
    places = [round(place, 9) for column in columns for place in column.ravel().tolist()]
    used = [place for place in dict.fromkeys(places) if place in names]
    for column in columns:
        old = column.round(9)
        for number, place in enumerate(used):
            column[old == place] = number
    axis.names = [(float(number), names[place]) for number, place in enumerate(used)]


def _turn_periods_into_dates(frequency: Any, axis: Axis, marks: list[Marks]) -> None:
    """Change x from pandas' count of periods in a time series to matplotlib's days."""
    import pandas as pd
    from matplotlib.dates import date2num

    def dates(counts: Any) -> np.ndarray:
        periods = pd.PeriodIndex.from_ordinals(np.round(counts).astype(int), freq=frequency)
        return np.asarray(date2num(periods.to_timestamp().to_numpy()))  # type: ignore[no-untyped-call]

    placed = [found for found in marks if found.kind in COLUMNS and not found.is_horizontal]
    counts = np.unique(np.concatenate([np.empty(0), *(found.rows[:, 0] for found in placed)]))
    for found in placed:
        found.rows = np.column_stack([dates(found.rows[:, 0]), found.rows[:, 1:]])
    axis.periods = list(zip(dates(counts).tolist(), dates(counts + 1).tolist(), strict=True))
    start, end = dates(axis.limits).tolist()
    # pandas fixes the limits without being asked.
    axis.limits, axis.has_fixed_limits, axis.is_dates, axis.names = (start, end), False, True, []
