"""A class whose work imports scikit-learn, on one core: `statgrade grade` against plain pytest."""

import itertools
import sys
from pathlib import Path

import click

from benchmarks import graders
from benchmarks.classroom import Student, confirm
from benchmarks.measure import Cost, pin, run, scratch, stored_results

_IMPORTS = """\
import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import accuracy_score, confusion_matrix
from sklearn.preprocessing import StandardScaler
"""
# For each function: its heading, some right bodies, and last a wrong one.
_FUNCTIONS = {
    "standardise(X)": [
        "StandardScaler().fit_transform(X)",
        "StandardScaler().fit(X).transform(X)",
        "(X - X.mean(axis=0)) / X.std(axis=0)",
        "StandardScaler(with_std=False).fit_transform(X)",
    ],
    "fit(X, y)": [
        "LinearDiscriminantAnalysis().fit(X, y)",
        "LinearDiscriminantAnalysis(solver='lsqr').fit(X, y)",
        "LinearDiscriminantAnalysis(solver='eigen').fit(X, y)",
        "LinearDiscriminantAnalysis(priors=[0.5, 0.5]).fit(X, y)",
    ],
    "error_rate(y, guess)": [
        "1 - accuracy_score(y, guess)",
        "np.mean(y != guess)",
        "(y != guess).sum() / len(y)",
        "accuracy_score(y, guess)",
    ],
    "confusion(y, guess)": [
        "confusion_matrix(y, guess)",
        "confusion_matrix(y, guess, labels=[0, 1])",
        "confusion_matrix(guess, y).T",
        "confusion_matrix(guess, y)",
    ],
}
_TESTS = """\
import numpy as np
import pytest

import work

X = np.random.default_rng(0).normal(3, 2, (200, 3))
y = (X[:, 0] > 4).astype(int)
guess = (X[:, 0] > 3).astype(int)


def test_standardise():
    assert np.allclose(work.standardise(X).std(axis=0), 1)


def test_fit():
    model = work.fit(X, y)
    assert model.priors_[1] == pytest.approx(y.mean())
    assert (model.predict(X) == y).mean() > 0.9


def test_error_rate():
    assert work.error_rate(y, guess) == pytest.approx((y != guess).mean())


def test_confusion():
    assert work.confusion(y, guess)[0, 1] == ((y == 0) & (guess == 1)).sum()
"""


def _make_class(size: int) -> list[Student]:
    """Three in ten are wrong in one function."""
    choices = itertools.cycle(itertools.product(*(each[:-1] for each in _FUNCTIONS.values())))
    headings = itertools.cycle(_FUNCTIONS)
    students = []
    for number in range(size):
        bodies = dict(zip(_FUNCTIONS, next(choices), strict=True))
        if is_wrong := number % 10 in (2, 5, 8):
            heading = next(headings)
            bodies[heading] = _FUNCTIONS[heading][-1]
        students.append(Student(f"s{number:04}", bodies, not is_wrong))
    return students


def _write(student: Student, folder: Path) -> Path:
    functions = (f"\n\ndef {head}:\n    return {body}\n" for head, body in student.bodies.items())
    (folder / student.name).mkdir(parents=True)
    file = folder / student.name / "work.py"
    file.write_text(f"# {student.name}\n{_IMPORTS}{''.join(functions)}", encoding="utf-8")
    return file


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--size", type=click.IntRange(min=10), default=100, help="Submissions in the class.")
def main(size: int) -> None:
    pin(1)
    students = _make_class(size)
    with scratch() as folder:
        files = [_write(student, folder / "class") for student in students]
        tests, course = folder / "test_work.py", folder / "course"
        tests.write_text(_TESTS, encoding="utf-8")
        course.mkdir()
        sources = ["--solution", str(files[0]), "--tests", str(tests)]
        run([graders.STATGRADE, "import", "pytest", "work", *sources], course)

        command = [str(graders.STATGRADE), "grade", "work", "../class", "--out", "out", "-j1"]
        ours, _ = run(command, course)
        results = stored_results(course / "out").values()
        shares = {each["student"]: each["score"] / each["max_score"] for each in results}
        confirm("statgrade", students, shares)

        theirs, plain = Cost(), [sys.executable, "-m", "pytest", "-q", str(tests)]
        run(plain, files[0].parent)  # off the clock, pytest caches its rewritten checks
        for file in files[:10]:
            cost, output = run(plain, file.parent, exits=(0, 1))
            shares[file.parent.name] = graders.pytest_share(output)
            theirs += cost
        confirm("pytest", students[:10], shares)
    graders.print_comparison(
        f"{size} synthetic submissions that import scikit-learn, on one core.",
        {"statgrade": (size, ours), "pytest, a process each": (10, theirs)},
    )


if __name__ == "__main__":
    main()
