"""Which course grades a class, and what follows from the bundled one being public."""

import ast
import json
import re
import shutil

import pytest
from click.testing import CliRunner

from grader.classroom.public_solutions import PublicSolutions
from grader.cli.main import main
from grader.model.course import Course
from grader.paths import BUNDLED
from tests.classroom.term.classroom import Classroom, write

COURSE = Course(BUNDLED)
SOLUTIONS = [
    (name, file)
    for name in COURSE.names
    for file in (COURSE.solution(name), *COURSE.alternatives(name))
]


@pytest.fixture
def statgrade(tmp_path, monkeypatch):
    def run(command, where="", exits=0):
        monkeypatch.chdir(tmp_path / where)
        done = CliRunner().invoke(main, command.split(), catch_exceptions=False)
        assert done.exit_code == exits, done.output
        return done.output

    return run


def test_the_folder_remembers_its_course_wherever_the_command_is_run(tmp_path, marker, statgrade):
    room = Classroom(tmp_path)
    room.hand_in("s1")
    statgrade("grade sums ../in --out ../out", "course")
    said = statgrade("grade sums in --out out")
    assert f"Course: {room.course}\n" in said
    assert "bundled" not in said


def test_a_copied_course_takes_the_results_inside_it_along(tmp_path, marker, statgrade):
    Classroom(tmp_path).hand_in("s1")
    statgrade("grade sums ../in --out results/sums", "course")
    shutil.copytree(tmp_path / "course", tmp_path / "copy")
    assert f"Course: {tmp_path / 'copy'}\n" in statgrade("grade sums in --out copy/results/sums")


def test_an_own_course_with_a_public_solution_handed_in(tmp_path, statgrade):
    assert "public, and stay so until you change" in statgrade("init mine")
    write(tmp_path / "in/s1/lda.py", COURSE.solution("lda").read_text(encoding="utf-8"))
    write(tmp_path / "in/s2/lda.py", COURSE.assignment("lda").stub.read_text(encoding="utf-8"))
    for command, where in (("../in --out ../out", "mine"), ("in --out out", "")):
        said = statgrade(f"grade lda {command}", where)
        assert re.search(r"Needs you:\n  s1: .* most of `reference/lda.py`", said)
    assert "Ran 0" in said

    # A folder that does not name its course, or whose course has moved, knows it by its seed.
    record = json.loads((tmp_path / "out/class.json").read_bytes())
    del record["course"]
    write(tmp_path / "out/class.json", json.dumps(record))
    assert "another course" in statgrade("grade lda in --out out", exits=2)
    assert "Ran 0" in statgrade("grade lda ../in --out ../out", "mine")
    (tmp_path / "mine").rename(tmp_path / "moved")
    assert "another course" in statgrade("grade lda in --out out", exits=2)
    assert "Ran 0" in statgrade("grade lda ../in --out ../out", "moved")


def test_using_the_bundled_course_is_said(tmp_path, statgrade):
    assert "Using the bundled course" in statgrade("release lda --out handout")
    for _ in range(2):
        assert "Using the bundled course" in statgrade("grade lda handout/lda.py --out out")
    assert "bundled course" in (tmp_path / "out/index.html").read_text(encoding="utf-8")


def test_a_clone_of_statgrade_is_the_bundled_course_too(tmp_path, capsys):
    for folder in (COURSE.exercises, COURSE.reference):
        shutil.copytree(folder, tmp_path / folder.name)
    assert Course.find(tmp_path).root == tmp_path
    assert "Using the bundled course" in capsys.readouterr().err


def disguised(source):
    """With other names, docstrings, comments, layout and order, and without annotations."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in own:
            node.id = f"my_{node.id}"
        elif isinstance(node, ast.arg):
            node.arg, node.annotation = f"my_{node.arg}", None
        elif isinstance(node, ast.FunctionDef):
            body = node.body[bool(ast.get_docstring(node)) :]
            node.body, node.returns = [ast.Expr(ast.Constant("It's mine.")), *body], None
    tree.body.reverse()
    return ast.unparse(tree).replace(":\n", ":  # don't copy this\n\n")


@pytest.mark.parametrize(("name", "file"), SOLUTIONS, ids=lambda each: getattr(each, "stem", each))
def test_a_disguised_copy_is_found_and_resembles_no_other_solution(name, file):
    public = PublicSolutions(COURSE, COURSE.assignment(name))
    sources = {"anything.py": disguised(file.read_text(encoding="utf-8"))}
    original = file.relative_to(BUNDLED).as_posix()
    assert public.copied(sources) == original
    shares = public.shares(sources)
    assert shares.pop(original) > 0.85
    assert max(shares.values()) < 0.4


OWN_WORK = """
import numpy as np

def class_priors(y):
    classes, counts = np.unique(y, return_counts=True)
    return counts / len(y)

def class_means(x, y):
    return np.array([x[y == k].mean() for k in np.unique(y)])

def class_variances(x, y):
    return np.array([x[y == k].var(ddof=1) for k in np.unique(y)])

def pooled_variance(x, y):
    classes = np.unique(y)
    total = sum(((x[y == k] - x[y == k].mean()) ** 2).sum() for k in classes)
    return total / (len(x) - len(classes))

def normal_density(x, mean, variance):
    return np.exp(-(x - mean) ** 2 / (2 * variance)) / np.sqrt(2 * np.pi * variance)

def bayes_posterior(densities, priors):
    top = densities * priors
    return top / top.sum(axis=1, keepdims=True)

def discriminant_scores(x, means, variance, priors):
    return x[:, None] * means / variance - means**2 / (2 * variance) + np.log(priors)

def posterior(scores):
    e = np.exp(scores - scores.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)

def decision_boundary(means, variance, priors):
    m1, m2 = means
    return (m1 + m2) / 2 - variance * np.log(priors[0] / priors[1]) / (m1 - m2)

def lda_predict(x, y, x_new):
    means = class_means(x, y)
    variance = pooled_variance(x, y)
    priors = class_priors(y)
    scores = discriminant_scores(x_new, means, variance, priors)
    return np.unique(y)[np.argmax(scores, axis=1)]
"""


def test_work_that_follows_the_same_formulas_is_no_copy():
    assert PublicSolutions(COURSE, COURSE.assignment("lda")).copied({"lda.py": OWN_WORK}) == ""
