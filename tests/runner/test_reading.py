"""What is read from a program without running it: its imports, and the globals that it uses."""

import warnings

import pytest

from grader.protocol.messages import Load
from grader.sandbox.libraries import imported_by
from grader.source.outline import build_outline
from grader.source.statements import split


def mentions(source, name):
    request = Load(
        main="m",
        sources={"m": source},
        modules=["m"],
        exercises=frozenset(),
        seconds=1,
        answer_bytes=1,
    )
    outline, _ = build_outline(request, lambda _: split(source, "m.py"))
    return outline.mentions[name]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f(x): return mean(x)", {"mean"}),
        ("def f(x): return x.mean()", set()),
        ("def f(x):\n    mean = x.mean()\n    return mean", set()),
        ("def f(mean): return lambda x: x.mean() - mean", set()),
        ("def f(x): return [mean for mean in x.mean()]", set()),
        ("def f(): return [mean for mean in mean]", {"mean"}),
        ("def f(mean=mean): return mean", {"mean"}),
        ("def f():\n    global total\n    total += 1", {"total"}),
        ("def f():\n    from helpers import g\n    return g()", {"helpers", "g"}),
        ("def f(x: Table): pass", {"Table"}),
        ("from __future__ import annotations\ndef f(x: Table): pass", set()),
        ("if True:\n    def f(x): return x.mean()\n    def g(x): return mean(x)", set()),
    ],
)
def test_a_function_mentions_only_the_globals_that_it_reads(source, expected):
    assert mentions(source, "f") == expected


def test_a_method_does_not_mention_what_only_its_neighbour_reads():
    source = "class A:\n    def f(self): return self.mean\n    def g(self): return mean(self)\n"
    assert (mentions(source, "A.f"), mentions(source, "A.g")) == (set(), {"mean"})


@pytest.mark.parametrize(
    "damage",
    ["", "def broken(:\n", "\0\n", "x = " + "-" * 20_000 + "1\n", "(\n" * 2000],
    ids=["none", "syntax", "null", "too deep", "open brackets"],
)
def test_imports_are_found_whatever_else_is_broken(damage):
    source = f"{damage}import yaml as y, os\ndef f():\n    from pandas import (\n    api,\n    )\n"
    assert imported_by([source]) == {"yaml", "pandas", "pandas.api"}


def test_a_relative_import_names_no_library():
    assert imported_by(["from .pandas import api\n"]) == set()


def test_reading_imports_shows_none_of_the_parsers_warnings():
    with warnings.catch_warnings(record=True, action="always") as shown:
        assert imported_by(['import yaml\npattern = "\\d"\n']) == {"yaml"}
    assert not shown
