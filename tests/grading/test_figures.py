"""Right and wrong figures, compared in this process. The pairs are synthetic and model-labelled."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from grader.grading.comparison.figures.fetching import DrawnByCall, read_figure
from grader.grading.comparison.figures.panels import require_readable, require_same_figure
from grader.grading.comparison.values import Mismatch, Undecided
from grader.kit import drawn
from grader.model.config import Tolerance

RIGHT, PERSON = "right", "for a person"
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame({"a": [3.0, 5, 9], "b": [4.0, 1, 2]}, index=["u", "v", "w"])
NAMES = {
    "np": np,
    "pd": pd,
    "plt": plt,
    "Artist": Artist,
    "t": TABLE,
    "x": np.array([1.0, 2, 3, 4, 5]),
    "y": np.array([2.0, 7, 3, 9, 4]),
    "z": np.array([5.0, 1, 6, 2, 8]),
    "k": np.array([0, 1, 0, 1, 1]),
    "u": np.append(RNG.normal(size=60), 6),
    "v": RNG.normal(1, size=61),
    "m": np.array([[1.0, 2, 3], [4, 5, 7]]),
    "g": np.linspace(0, 6, 100),
    "s": pd.Series([1.0, 4, 2, 6], pd.date_range("2024-01-31", periods=4, freq="ME")),
}
TWO_LINES = "ax.plot(x, y, label='p'); ax.plot(x, z, label='q')"
# For each reference: other ways to draw, with the verdict, or with words from the objection.
CASES = {
    "ax.scatter(x, y)": {
        "ax.plot(x[::-1], y[::-1], 'r+'); ax.set(title='T', xlabel='x'); ax.grid()": RIGHT,
        "[ax.scatter(*point) for point in zip(x, y)]; ax.annotate('top', (4, 9))": RIGHT,
        "ax.scatter(x, y); ax.axhline(5); ax.plot(x, 2 + x, 'k'); ax.axvspan(1, 2)": RIGHT,
        "fig.colorbar(ax.scatter(x, y, c=z)); ax.plot(x.mean(), y.mean(), '*')": RIGHT,
        "ax.plot(x, y)": "separate points, not a line",
        "ax.plot(x, y, 'o-')": "should not be joined",
        "ax.scatter(y, x)": "wrong way round",
        "ax.scatter(x[1:], y[1:])": "a point at (1, 2)",
        "ax.scatter([*x, 9], [*y, 9])": "no point at (9, 9)",
        "ax.scatter(x, y); ax.scatter(x, z)": "a series too many",
        "ax.scatter(x, y, alpha=0)": "nothing is drawn",
        "ax.scatter(x, y); ax.set_xscale('log')": "x axis should have a linear scale",
        "ax.scatter(x, y); ax.set_ylim(0, 5)": "hide some of the data",
        "ax.scatter(x, y); ax.invert_yaxis()": "runs the wrong way",
        "ax.scatter(x, y); ax.plot(g, g**1.2)": PERSON,
        "ax.add_artist(Artist())": PERSON,
    },
    "ax.scatter(x, y * 1e-12)": {"ax.scatter(x, z * 1e-12)": "a point at (1, 2e-12)"},
    "ax.scatter(x, y, c=k)": {
        "[ax.plot(x[k == n], y[k == n], 'k' + 'ox'[n]) for n in (1, 0)]": RIGHT,
        "ax.scatter(x, y)": "2 groups",
        "ax.scatter(x, y, c=x > 2)": "2 groups",
    },
    "[ax.scatter(x[k == n], y[k == n], label='ny'[n]) for n in (0, 1)]; ax.legend()": {
        "ax.legend(ax.scatter(x, y, c=k).legend_elements()[0], ['n', 'y'])": RIGHT,
        "[ax.plot(x[k == n], y[k == n], 'ko', label='ny'[n]) for n in (0, 1)];"
        " ax.legend()": "a colour or a marker of its own",
        "ax.legend(ax.scatter(x, y, c=k).legend_elements()[0], ['y', 'n'])": "'n', not 'y'",
    },
    "ax.scatter(u, v, c=u + v, s=u**2)": {
        "ax.scatter(u, v, c=u + v, s=9 * u**2, cmap='jet')": RIGHT,
        "ax.scatter(u, v, c=u, s=u**2)": "colour of each point",
        "ax.scatter(u, v, c=u + v)": "size of each point",
    },
    f"{TWO_LINES}; ax.legend()": {
        "pd.DataFrame({'q': z, 'p': y}, x).plot(ax=ax, marker='o')": RIGHT,
        "ax.plot(x, y, 'k-', x, z, 'k--'); fig.legend(['P', 'Q'])": RIGHT,
        f"{TWO_LINES}; ax.plot(x, x, ':', label='equal'); ax.legend()": RIGHT,
        f"{TWO_LINES}; ax.legend(['q', 'p'])": "labelled 'p', not 'q'",
        TWO_LINES: "there should be a legend",
        f"{TWO_LINES}; ax.plot(x, y + z); ax.legend()": "a series too many",
        "ax.plot(x, y, label='p'); ax.legend()": "'q' from (1, 5) to (5, 8) is missing",
        "ax.plot(x, np.maximum(y, z), x, np.minimum(y, z))": "the line 'p' should be at 7",
    },
    "ax.plot(g, np.sin(g))": {
        "h = np.linspace(0, 6, 400); ax.plot(h, np.sin(h)); ax.fill_between(h, np.sin(h))": RIGHT,
        "h = np.arange(0, 6, 0.1); ax.plot(h, np.sin(h))": RIGHT,
        "h = np.linspace(0, 6, 400); ax.plot(h, 1.02 * np.sin(h))": "the line",
        "h = np.linspace(0, 5, 400); ax.plot(h, np.sin(h))": "the line",
        "ax.plot(g[:-1], np.sin(g[:-1]))": "the line",
        "h = np.roll(g, 9); ax.plot(h, np.sin(h))": "wrong order",
    },
    "ax.step(x, y, where='post')": {
        "ax.plot(np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1])": RIGHT,
        "ax.step(x, y)": "the line",
    },
    "ax.semilogy(x, 10**-y)": {"ax.semilogy(x, np.maximum(10**-y, 1e-8))": "at x = 4"},
    "ax.scatter(x, y); ax.plot(x, 1 + x); ax.axhline(5)": {
        "ax.plot(x, y, '.'); ax.axline((0, 1), slope=1); ax.hlines(5, 0, 6)": RIGHT,
        "ax.scatter(x, y); ax.plot([0, 6], [1, 7]); ax.plot([1, 5], [5, 5])": RIGHT,
        "ax.scatter(x, y); ax.plot(x, 1 + x); ax.axhline(4)": "at y = 5 is missing",
        "ax.scatter(x, y); ax.plot(x, 1.1 * x); ax.axhline(5)": "should be at 2, not 1.1",
    },
    "ax.plot(t.index, t.a)": {
        "t.a.plot(ax=ax)": RIGHT,
        "ax.plot(t.a.to_numpy())": "should name 'u', 'v', 'w'",
    },
    "ax.plot(s.index, s)": {
        "s.plot(ax=ax)": RIGHT,
        "s.shift(1, freq='ME').plot(ax=ax)": "the line",
    },
    "ax.bar(t.index, t.a)": {
        "t.a.plot.bar(ax=ax, color=['r', 'g', 'b']); ax.bar_label(ax.containers[0])": RIGHT,
        "ax.bar([2, 4, 6], t.a, 1.5, tick_label=t.index, yerr=1)": RIGHT,
        "ax.barh(t.index, t.a)": "upright bars, not horizontal bars",
        "ax.bar(t.index, t.b)": "the bar at 'u' should be 3 high, not 4",
        "ax.bar(t.index[::-1], t.a[::-1])": "the order 'u', 'v', 'w'",
        "ax.bar([*t.index, 'x'], [*t.a, 1])": "should not be there",
        "ax.scatter(t.index, t.a)": "upright bars, not separate points",
    },
    "ax.barh(t.index, t.a)": {
        "t.a.plot.barh(ax=ax); ax.invert_yaxis()": RIGHT,
        "ax.barh(['p', 'q', 'r'], t.a)": "names 'p', 'q', 'r', and not 'u', 'v', 'w'",
    },
    "ax.bar(x + 2000, y)": {
        "pd.Series(y, x.astype(int) + 2000).plot.bar(ax=ax)": RIGHT,
        "pd.Series(y).plot.bar(ax=ax)": "a bar at 2001",
    },
    "t.plot.bar(ax=ax)": {
        "[ax.bar(x[:3] + d, t[n], .4, label=n) for d, n in ((-.2, 'a'), (.2, 'b'))];"
        " ax.set_xticks(x[:3], t.index); ax.legend()": RIGHT,
        "t.plot.bar(ax=ax, stacked=True)": "should reach from 0 to",
        "[ax.bar(t.index, t[n], label=n) for n in t]; ax.legend()": "side by side",
        "t.plot.bar(ax=ax); ax.legend(['b', 'a'])": "labelled 'a', not 'b'",
    },
    "t.plot.bar(ax=ax, stacked=True)": {
        "ax.bar(t.index, t.b, label='b'); ax.bar(t.index, t.a, bottom=t.b, label='a');"
        " ax.legend()": RIGHT,
        "[ax.bar(t.index, t[n], label=n) for n in t]; ax.legend()": "should be stacked",
    },
    "ax.hist(u, 8)": {
        "n, e = np.histogram(u, 8); ax.bar(e[:-1], n, np.diff(e), align='edge')": RIGHT,
        "ax.stairs(*np.histogram(u, 8))": RIGHT,
        "ax.hist(u, 8, histtype='step')": RIGHT,
        "e = ax.hist(u, 8, histtype='stepfilled')[1]; ax.set_xticks(e, e.round(1))": RIGHT,
        "ax.hist(u, 9)": "there should be a bar at",
        "ax.hist(u, 8, density=True)": "high, not",
    },
    "ax.boxplot([u, v], tick_labels=['u', 'v'])": {
        "pd.DataFrame({'u': u, 'v': v}).plot.box(ax=ax, patch_artist=True, showmeans=True)": RIGHT,
        "ax.boxplot([u, v], positions=[0, 3], notch=True, tick_labels=['u', 'v'])": RIGHT,
        "ax.boxplot([v, u], tick_labels=['u', 'v'])": "of the box at 'u' should be",
        "ax.boxplot([u, v], tick_labels=['u', 'v'], showfliers=False)": "outlier",
    },
    "ax.pie(t.a, labels=t.index)": {
        "t.a[::-1].plot.pie(ax=ax, autopct='%d', startangle=90, shadow=True)": RIGHT,
        "ax.pie(t.a); ax.legend(t.index)": RIGHT,
        "ax.pie(t.a, labels=t.index[::-1])": "labelled 'u', not 'w'",
    },
    "ax.stackplot(x, y, z)": {
        "pd.DataFrame({'y': y, 'z': z}, x).plot.area(ax=ax)": RIGHT,
        "ax.fill_between(x, y); ax.fill_between(x, z)": "shaded area",
    },
    "ax.errorbar(x, y, z, fmt='o')": {
        "ax.scatter(x, y); ax.vlines(x, y - z, y + z)": RIGHT,
        "ax.errorbar(x, y, 2 * z, fmt='o')": "error bar",
        "ax.scatter(x, y)": "error bars",
    },
    "ax.imshow(m); ax.set_yticks([0, 1], ['p', 'q'])": {
        "fig.colorbar(ax.pcolormesh(m, cmap='gray')); ax.set_yticks([.5, 1.5], ['p', 'q'])": RIGHT,
        "ax.imshow(m.T)": "rows and columns swapped",
        "ax.imshow(m); ax.set_yticks([0, 1], ['q', 'p'])": "should name 'p', 'q'",
    },
    "ax.imshow(m, cmap='gray')": {
        "ax.pcolormesh(m)": RIGHT,
        "ax.imshow(m, origin='lower')": PERSON,
    },
    "ax.plot(x, y); ax.plot(4, 9, '*'); ax.axvspan(1, 2); ax.axvline(3)": {
        "ax.plot(x, y, 'o-', 4, 9, 'x'); ax.axvspan(1, 2); ax.vlines(3, 2, 9)": RIGHT,
        "ax.plot(x, y, 'o-'); ax.axvspan(1, 2); ax.axvline(3)": "separate points",
        "ax.plot(x, y, 4, 9, '*'); ax.axvspan(1, 3); ax.axvline(3)": "band from 1 to 2",
    },
    "ax.plot(list('abcdefghijkl'), u[:12])": {
        "pd.Series(u[:12], list('abcdefghijkl')).plot(ax=ax)": RIGHT,
        "pd.Series(u[:12], list('lkjihgfedcba')).plot(ax=ax)": "should have the order",
    },
    "ax.plot([1, 2], [1, 4])": {
        "ax.plot([1, 2], [1, 4]); ax.plot([1, 2], [1, 2], 'k--')": RIGHT,
        "ax.plot([1, 2], [1, 4]); ax.plot([1, 2], [1, 8])": "a series too many",
    },
    "ax.contour(m)": {
        "ax.contour(m, cmap='gray')": RIGHT,
        "ax.contour(m, levels=3)": PERSON,
        "pass": "nothing is drawn",
    },
    "ax.plot(x, y); ax.set(title='T', ylabel='cost', ylim=(0, 20))": {
        "ax.plot(x, y); fig.suptitle('T'); ax.set(ylabel='Cost', ylim=(0, 20))": RIGHT,
        "ax.plot(x, y); ax.set(title='T', xlabel='cost', ylim=(0, 20))": "y axis should be 'cost'",
        "ax.plot(x, y); ax.set(title='T', ylabel='cost')": "should run from 0 to 20",
    },
    "ax.plot(x, y); ax.twinx().plot(x, z)": {
        "ax.plot(x, y, 'r'); ax.twinx().plot(x, z, 'b'); ax.inset_axes([0, 0, .2, .2])": RIGHT,
        "ax.plot(x, y, x, z)": "2 panels, not 1",
        "ax.plot(x, z); ax.twinx().plot(x, y)": "in panel 1 of the figure",
    },
}


def drawing(code):
    figure = Figure()
    exec(code, NAMES | {"fig": figure, "ax": figure.add_subplot()})
    return read_figure(figure)


def verdict(actual, expected, order="counts"):
    try:
        require_same_figure(actual, require_readable(expected), Tolerance("Rounding."), order)
    except Undecided:
        return PERSON
    except Mismatch as mismatch:
        return str(mismatch)
    return RIGHT


@pytest.mark.parametrize("reference", CASES)
def test_each_figure_gets_its_verdict(reference):
    expected = drawing(reference)
    assert verdict(expected, expected) == RIGHT
    verdicts = {code: verdict(drawing(code), expected) for code in CASES[reference]}
    assert not {code: got for code, got in verdicts.items() if CASES[reference][code] not in got}


def test_categories_may_be_in_any_order_if_the_exercise_says_so():
    expected = drawing("ax.bar(t.index, t.a)")
    assert verdict(drawing("ax.bar(t.index[::-1], t.a[::-1])"), expected, "by label") == RIGHT
    assert "3 high" in verdict(drawing("ax.bar(t.index[::-1], t.a)"), expected, "by label")


def test_what_is_no_figure_is_wrong_if_it_is_data_and_otherwise_waits():
    class OtherLibrarysChart:
        pass

    expected = drawing("ax.plot(x, y)")
    assert "should be a figure" in verdict(read_figure([1, 2]), expected)
    assert verdict(read_figure(OtherLibrarysChart()), expected) == PERSON
    assert verdict(expected[:-9], expected) == PERSON
    with pytest.raises(Undecided):
        drawn(OtherLibrarysChart())


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_a_call_is_judged_on_all_of_its_own_figures_and_on_no_earlier_ones():
    def drawn_by(code):
        call = DrawnByCall(plt)
        with call.capturing():
            exec(code, dict(NAMES))
        return call.read()

    try:
        expected = drawn_by("plt.figure(); plt.plot(x, y); plt.figure(); plt.plot(x, z)")
        assert verdict(drawn_by("plt.plot(x, y); plt.clf(); plt.plot(x, z)"), expected) == RIGHT
        assert "2 panels" in verdict(drawn_by("plt.plot(x, z); plt.close()"), expected)
        shown = drawn_by("plt.figure(); plt.plot(x, y); plt.show(); plt.plot(x, z); plt.show()")
        assert verdict(shown, expected) == RIGHT
        drawn_by("plt.figure(); plt.plot(x, y, label='p')")
        assert drawn_by("pass") is None
        assert (
            verdict(drawn_by("plt.legend()"), drawing("ax.plot(x, y, label='p'); ax.legend()"))
            == RIGHT
        )
    finally:
        plt.close("all")


def test_drawn_gives_each_series_with_what_the_legend_calls_it():
    axes = Figure().add_subplot(yscale="log")
    axes.plot([1, 2], [3, 4], label="unseen")
    axes.legend(["seen"])
    [panel] = drawn(axes)
    [line] = panel["series"]
    assert (line["kind"], line["label"], line["rows"].tolist()) == (
        "line",
        "seen",
        [[1, 3], [2, 4]],
    )
    assert (panel["x scale"], panel["y scale"]) == ("linear", "log")
