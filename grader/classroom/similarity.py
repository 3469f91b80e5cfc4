"""Find submissions that share code which is rare in the class. It never changes a score.

copydetect reduces code to tokens, without names, comments or layout, and hashes every short
run of them. What is particular here is the weighing: short right answers look alike, so a
run counts for less the more students have it.
"""

import difflib
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from urllib.parse import quote

from copydetect.utils import filter_code, hashed_kgrams
from numpy.typing import NDArray  # noqa: TID251

from grader.classroom.class_reports import write_dashboard
from grader.classroom.store import Store, write_whole
from grader.grading.course_code import read_source
from grader.model.class_record import digest
from grader.model.course import Course
from grader.model.result import Result
from grader.protocol.optional_numpy import np
from grader.reports.dashboard import Overview
from grader.reports.pages import render

REFERENCE = "the reference solution"
# The length of a run, in characters of reduced code: about one line.
RUN = 25
# A run that more students have than this is ignored, which also keeps a huge class quick.
MOST_SHARERS = 200
# Counted as unshared in every submission, so that a few matching lines never score highly.
DOUBT = 60
LEAST_SCORE = 0.5
RARE = 0.3
# Work that holds this much of the reference is listed however many others do.
MOST_OF_REFERENCE = 0.8
PAIRS_SHOWN, LINES_SHOWN = 40, 400
# A comment, or a string in triple quotes.
_TEXT = re.compile(r"""#[^\n]*|("{3}|'{3}).*?\1""", re.DOTALL)


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    # The shared part of the smaller submission, weighted by rarity: from 0 to nearly 1.
    score: float


@dataclass(frozen=True)
class ClassSimilarity:
    """The similar pairs and the identical submissions that were found in a class."""

    pairs: list[Pair]
    # Each set of students, and perhaps the reference, whose files are the same.
    identical: list[list[str]]


@dataclass(frozen=True)
class MarkedLine:
    """A line of one submission, marked if the other submission of its pair has it too."""

    number: int
    text: str
    # "rare" or "common" where the other submission has it too.
    shared: str


@dataclass(frozen=True)
class _Code:
    lines: list[str]
    # The hash of the run that starts at each character of the reduced code, and its line.
    hashes: NDArray[np.int64]
    places: NDArray[np.intp]


def compare_class(course: Course, out: Path) -> ClassSimilarity:
    """Write similarity.html for the class graded into `out`, and link the dashboard to it."""
    store = Store(out)
    store.read_class()  # before the lock, which would make a folder of a mistyped name
    with store.lock():
        record = store.read_class()
        assignment = course.assignment(record.assignment)
        solution = course.solution_files(assignment).items()
        reference = {name: read_source(file)[0] for name, file in solution}
        stubs = ((assignment.folder / name).read_text("utf-8-sig") for name in reference)
        stub = "\n\n".join(stubs)
        starter = {line.strip() for line in stub.splitlines()}
        earlier = {f"{name}.py" for name in assignment.config.uses}

        def text(result: Result | None) -> str:
            sources = result.sources if result else reference
            own = [text for name, text in sources.items() if name not in earlier]
            return "\n\n".join(own).rstrip()

        def code(result: Result | None) -> _Code:
            return _reduce(text(result), starter)

        runs = {REFERENCE: np.unique(code(None).hashes)}
        holders = defaultdict(list, {digest(text(None), 32): [REFERENCE]})
        for result in store.results(record):
            if result.sources:
                holders[digest(text(result), 32)].append(result.student)
                runs[result.student] = np.unique(code(result).hashes)
        teams = {key: each.identity.team for key, each in record.members.items()}
        holders.pop(digest(stub.rstrip(), 32), None)
        identical = [
            names
            for names in holders.values()
            if len({teams.get(name) or f" {name}" for name in names}) > 1
        ]
        rarity = _Rarity(runs)
        pairs = rarity.closest_pairs(teams)
        shown = []
        for pair in pairs[:PAIRS_SHOWN]:
            first, second = (code(store.result(name)) for name in (pair.first, pair.second))
            shown.append(_side_by_side(rarity.marked(first, second), rarity.marked(second, first)))
        page = render(
            "dashboard/similarity.html.j2",
            record=record,
            count=len(runs) - 1,
            pairs=pairs,
            identical=identical,
            shown=shown,
            links={name: f"students/{quote(name)}/feedback.html" for name in record.members},
        )
        write_whole(store.similarity, page.encode())
        record.compared = record.submissions
        write_dashboard(store, record, Overview(store.results(record), record.catalogued))
        store.save_class(record)
    return ClassSimilarity(pairs, identical)


def _side_by_side(
    first: list[MarkedLine], second: list[MarkedLine]
) -> list[tuple[MarkedLine | None, MarkedLine | None]]:
    """Rows in which lines with the same tokens stand opposite each other."""
    ones, others = ([_tokens(line.text.strip()) for line in lines] for lines in (first, second))
    blocks = difflib.SequenceMatcher(None, ones, others, autojunk=False).get_opcodes()
    return [row for _, a, b, c, d in blocks for row in zip_longest(first[a:b], second[c:d])]


def _reduce(source: str, starter: set[str]) -> _Code:
    """Hash every run of tokens outside docstrings and the starter's lines."""
    bare = _TEXT.sub(lambda found: "\n" * found[0].count("\n") if found[1] else found[0], source)
    lines = source.split("\n")
    tokens = [
        "" if line.strip() in starter else _tokens(code.strip())
        for line, code in zip(lines, bare.split("\n"), strict=True)
    ]
    hashes = hashed_kgrams("".join(tokens), RUN).astype(np.int64)
    return _Code(lines, hashes, np.repeat(np.arange(len(lines)), [len(each) for each in tokens]))


@lru_cache(maxsize=2**16)
def _tokens(line: str) -> str:
    return str(filter_code(line, "", "python")[0])


class _Rarity:
    """Who has each run, and what sharing it is worth: 1 for two holders, less for more."""

    def __init__(self, runs: dict[str, NDArray[np.int64]]) -> None:
        self._runs = runs
        hashes = np.concatenate(list(runs.values()))
        owners = np.repeat(np.arange(len(runs)), [len(each) for each in runs.values()])
        self._known, self._counts = np.unique(hashes, return_counts=True)
        self._holders = owners[np.argsort(hashes)]
        self._starts = np.cumsum(self._counts) - self._counts
        crowd = len(runs) + 1
        weights = (np.log(crowd / np.maximum(self._counts, 2)) / np.log(max(crowd, 3) / 2)) ** 2
        self._weights = np.where(self._counts > MOST_SHARERS, 0, weights)

    def closest_pairs(self, teams: dict[str, str]) -> list[Pair]:
        """Each student's closest match and any with the reference, so a ring floods no list."""
        names = list(self._runs)
        team = np.unique([teams.get(name) or f" {name}" for name in names], return_inverse=True)[1]
        sizes = np.array([self._weights[self._find(each)].sum() for each in self._runs.values()])
        scores = {}
        for one, name in enumerate(names[1:], 1):
            share = self._shared(name) / (np.minimum(sizes, sizes[one]) + DOUBT)
            held = np.isin(self._runs[REFERENCE], self._runs[name], assume_unique=True).sum()
            if (plain := held / (len(self._runs[REFERENCE]) + DOUBT)) >= MOST_OF_REFERENCE:
                share[0] = max(share[0], plain)
            share[team == team[one]] = 0
            for other in (0, 1 + int(share[1:].argmax())):
                if share[other] >= LEAST_SCORE:
                    first, second = sorted((one, other)) if other else (one, other)
                    scores[names[first], names[second]] = float(share[other])
        pairs = [Pair(*both, round(score, 3)) for both, score in scores.items()]
        return sorted(pairs, key=lambda pair: -pair.score)

    def marked(self, code: _Code, other: _Code) -> list[MarkedLine]:
        """The lines of `code` that count, with its function headings and comments."""
        shared = np.isin(code.hashes, other.hashes)
        weights = self._weights[self._find(code.hashes)] * shared
        levels = np.zeros(len(code.places))
        for start in np.flatnonzero(shared):
            run = levels[start : start + RUN]
            np.maximum(run, 1 + (weights[start] >= RARE), out=run)
        lines = []
        for number, text in enumerate(code.lines):
            own = levels[slice(*np.searchsorted(code.places, (number, number + 1)))]
            if own.size or text.lstrip().startswith(("def ", "#")):
                level = int(np.median(own)) if own.size else 0
                lines.append(MarkedLine(number + 1, text[:200], ("", "common", "rare")[level]))
        return lines[:LINES_SHOWN]

    def _find(self, hashes: NDArray[np.int64]) -> NDArray[np.intp]:
        return np.searchsorted(self._known, hashes)

    def _shared(self, name: str) -> NDArray[np.float64]:
        """The weight of the runs that this submission has in common with each of the class."""
        own = self._find(self._runs[name])
        own = own[self._weights[own] > 0]
        counts = self._counts[own]
        # The positions of these runs' holders: one range after another.
        ranges = np.repeat(self._starts[own] - np.cumsum(counts) + counts, counts)
        holders = self._holders[ranges + np.arange(len(ranges))]
        weights = np.repeat(self._weights[own], counts)
        return np.bincount(holders, weights, len(self._runs)).astype(np.float64)
