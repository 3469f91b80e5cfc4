"""How often a mistake is diagnosed, and whether a diagnosis is ever false.

Each mistake is spliced into the reference solution and graded by the confined engine: once as
usual, and once with the catalogue switched off.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import msgspec

from benchmarks.engine import explained, prepared
from grader.authoring.synthetic import splice
from grader.diagnosis.exercise import explain_exercise
from grader.diagnosis.prepared import Diagnostics
from grader.diagnosis.state import FailedExercise, SubmissionState
from grader.grading.answer_key import ExerciseKey
from grader.grading.catalogue import Mistake
from grader.grading.comparison.replies import NOTHING, value_of
from grader.grading.marks import MarkedExercise, no_marks
from grader.grading.reference import Reference
from grader.grading.results import result_of
from grader.grading.submission import mark_submission
from grader.grading.submission_code import read_work
from grader.model.config import Settings
from grader.model.course import Course
from grader.model.result import Diagnosis, ExerciseResult
from grader.model.settings import read_settings
from grader.model.work import Place, Work
from grader.protocol.messages import Failure
from grader.sandbox.session import Budget

MISTAKES = Path(__file__).parent / "mistakes"
COURSE = Course(Path(__file__).resolve().parents[1])
ASSIGNMENTS = sorted(file.stem for file in MISTAKES.glob("rewritten/*.yaml"))
SETS = ("rewritten", "uncatalogued", "held-out")
_GENERAL_KINDS = ("error", "pattern", "located")


class Entry(Settings, frozen=True):
    """A wrong function, with the id of a catalogued mistake or else a description."""

    exercise: str
    code: str
    id: str = ""
    what: str = ""


class _File(Settings, frozen=True):
    format: Literal[1]
    mistakes: list[Entry]


def entries(group: str, assignment: str) -> list[Entry]:
    """Return one of an assignment's SETS of wrong functions.

    The last third of the uncatalogued mistakes is held out: never tune the engine on it.
    """
    folder = "rewritten" if group == "rewritten" else "uncatalogued"
    found = read_settings(MISTAKES / folder / f"{assignment}.yaml", _File).mistakes
    cut = 2 * len(found) // 3
    return {"rewritten": found, "uncatalogued": found[:cut], "held-out": found[cut:]}[group]


class Bench:
    """One prepared assignment, on which wrong functions are graded and diagnosed."""

    def __init__(self, reference: Reference, diagnostics: Diagnostics) -> None:
        def without_mistakes(exercise: str) -> ExerciseKey:
            return msgspec.structs.replace(
                diagnostics.exercise_key(exercise), mistakes=[], behaviours=[]
            )

        self.catalogue = {
            (mistake.exercise, mistake.id): mistake for mistake in reference.catalogue
        }
        self.diagnostics, self._grading = diagnostics, diagnostics.grading
        self._uninformed = replace(diagnostics, exercise_key=without_mistakes)
        self._assignment = reference.assignment
        self._reference = reference
        self._solution = COURSE.solution(self._assignment.name)
        self.solution = self._solution.read_text(encoding="utf-8")

    def result(self, entry: Entry, *, catalogue: bool = True) -> ExerciseResult:
        """Grade the reference with this function spliced in, and return its exercise's result."""
        diagnostics = self.diagnostics if catalogue else self._uninformed
        [result] = explained(diagnostics, self._spliced(entry), [entry.exercise]).exercises
        return result

    def marked(self, entry: Entry) -> ExerciseResult:
        """Return the same as `result`, without the time that diagnosis takes."""
        marked = mark_submission(self._grading, self._spliced(entry), [entry.exercise])
        [result] = result_of(self._grading, "s001", marked).exercises
        return result

    def diagnosis(self, entry: Entry, *, catalogue: bool) -> Diagnosis | None:
        """Return the first finding on this function."""
        return self.result(entry, catalogue=catalogue).diagnosis

    def is_misnamed(self, entry: Entry, diagnosis: Diagnosis | None) -> bool:
        """Tell whether it got the name of a mistake that the hidden inputs tell it from."""
        named = diagnosis and self.catalogue.get((entry.exercise, diagnosis.id))
        return bool(named and named.id != entry.id and not self._behaves_as(entry, named))

    def diagnoses_of_correct_solutions(self, alternatives: int | None = None) -> list[Diagnosis]:
        """Return what is found in right work that is said to have failed."""
        files = [self._solution, *COURSE.alternatives(self._assignment.name)[:alternatives]]
        found = []
        for work in (self._work(file.read_text(encoding="utf-8")) for file in files):
            submitted = read_work(self._assignment, self._reference.interface, work)
            with self._grading.session(submitted.code) as session:
                session.start()
                submission = SubmissionState(
                    replace(self.diagnostics, plots={}), submitted, session
                )
                for name in self._assignment.checked:
                    marks = no_marks(1, self._grading.cases(name), Failure("not run"))
                    result = ExerciseResult(
                        name=name, status="failed", score=0, auto_score=0, max_score=1
                    )
                    explain_exercise(FailedExercise(submission, MarkedExercise(marks), result))
                    found += result.findings
                found += [Diagnosis("error", "crash", notice) for notice in submission.notices]
        return found

    def line(self, entry: Entry, place: Place) -> str:
        """Return the text of the line that a finding on this function points at."""
        return self._spliced(entry).files[place.file].decode().split("\n")[place.line - 1].strip()

    def _behaves_as(self, entry: Entry, mistake: Mistake) -> bool:
        cases = self._grading.suite.cases(entry.exercise)
        made = (line.call for case in cases for line in case.lines)
        calls = [call for call in made if call.function == entry.exercise]
        code = read_work(self._assignment, self._reference.interface, self._spliced(entry)).code
        with self._grading.session(code) as session:
            replies = session.ask(calls, Budget.of(self._assignment.config))
        for call, reply in zip(calls, replies, strict=True):
            pair = value_of(reply), value_of(mistake.reply(call))
            # Two wordings of one mistake need not crash on the same inputs.
            answered = all(value is not NOTHING for value in pair)
            if answered and not self._reference.answer_rules.alike(call, *pair):
                return False
        return True

    def _spliced(self, entry: Entry) -> Work:
        return self._work(splice(self.solution, entry.code))

    def _work(self, source: str) -> Work:
        earlier = (COURSE.solution(name) for name in self._assignment.config.uses)
        files = {file.name: file.read_bytes() for file in earlier}
        return Work(files | {self._assignment.filename: source.encode()})


@contextmanager
def bench_for(name: str) -> Iterator[Bench]:
    """Prepare one of the bundled assignments."""
    with prepared(COURSE, name) as (reference, diagnostics):
        yield Bench(reference, diagnostics)


@dataclass(frozen=True)
class DiagnosedEntry:
    """A wrong function, with its first finding with the catalogue and without it."""

    entry: Entry
    usual: Diagnosis | None
    uninformed: Diagnosis | None
    misnamed: bool

    @classmethod
    def of(cls, bench: Bench, entry: Entry) -> "DiagnosedEntry":
        """Diagnose a function both ways."""
        usual = bench.diagnosis(entry, catalogue=True)
        uninformed = bench.diagnosis(entry, catalogue=False)
        return cls(entry, usual, uninformed, bench.is_misnamed(entry, usual))


def _describe(diagnosed: DiagnosedEntry, bench: Bench) -> str:
    entry, usual = diagnosed.entry, diagnosed.usual
    truth = entry.what or bench.catalogue[entry.exercise, entry.id].message
    lines = [f"{entry.exercise}/{entry.id}: {truth}"]
    said = {"without the catalogue": diagnosed.uninformed}
    if (usual and usual.id) != entry.id and (entry.id or usual != diagnosed.uninformed):
        said["MISNAMED" if diagnosed.misnamed else "with it"] = usual
    for label, diagnosis in said.items():
        text = f"{diagnosis.kind}/{diagnosis.id}: {diagnosis.message}" if diagnosis else "unknown"
        lines.append(f"  {label}: {text}")
        if diagnosis and diagnosis.place:
            lines.append(f"    > {bench.line(entry, diagnosis.place)}")
    return "\n".join(lines)


def _row(name: str, results: list[DiagnosedEntry]) -> str:
    def share(count: int) -> str:
        return f"{count} ({count / len(results):.1%})"

    usual = [(result.entry.id, result.usual) for result in results if result.usual]
    kinds = Counter[str](result.uninformed.kind for result in results if result.uninformed)
    cells = [
        name,
        len(results),
        share(len(usual)),
        share(sum(id == said.id for id, said in usual)) if results[0].entry.id else "",
        sum(result.misnamed for result in results),
        share(kinds.total()),
        *(kinds[kind] for kind in _GENERAL_KINDS),
    ]
    return _line(*cells)


def _line(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    """Print a table of rates for each set of mistakes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--assignments", nargs="+", choices=ASSIGNMENTS, default=ASSIGNMENTS)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--list", action="store_true", help="show each diagnosis beside the truth")
    options = parser.parse_args()

    tables: dict[str, dict[str, list[DiagnosedEntry]]] = {group: {} for group in options.sets}
    false_alarms = {}
    for name in options.assignments:
        with bench_for(name) as bench:
            false_alarms[name] = len(bench.diagnoses_of_correct_solutions())
            for group, table in tables.items():
                table[name] = [DiagnosedEntry.of(bench, entry) for entry in entries(group, name)]
                for diagnosed in table[name] if options.list else ():
                    print(_describe(diagnosed, bench))

    columns = ("mistakes", "diagnosed", "own name", "misnamed", "catalogue off", *_GENERAL_KINDS)
    for group, table in tables.items():
        table["all"] = [diagnosed for results in table.values() for diagnosed in results]
        print("", _line(group, *columns), _line("---", *["---:"] * len(columns)), sep="\n")
        print(*(_row(name, results) for name, results in table.items()), sep="\n")
    counts = ", ".join(f"{name} {count}" for name, count in false_alarms.items())
    print(f"\nDiagnoses of correct solutions: {counts}")


if __name__ == "__main__":
    main()
