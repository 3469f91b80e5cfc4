"""Unconfined and without a fork, as `import` runs off Linux, the results are the same."""

import pytest

from grader.authoring.verify import verify
from grader.sandbox.spawned import Spawner
from tests.support import COURSE, examining, imported, small_course


@pytest.fixture
def spawning(monkeypatch):
    def launcher_for(policy):
        return Spawner(COURSE.assignment("lda").data)

    monkeypatch.setattr("tests.support.launcher_for", launcher_for)
    monkeypatch.setattr("grader.authoring.verify.launcher_for", launcher_for)


def test_results_are_those_of_the_fork_server(lda, spawning):
    code = (
        "import os\nos._exit(1)\n"
        "def class_priors(y):\n    return np.unique(y, return_counts=True)[1]\n"
        "def posterior(scores):\n    import ctypes\n    ctypes.string_at(0 * len(scores))\n"
    )
    with examining(COURSE, "lda") as spawned:
        assert spawned(code) == lda(code)


def test_verify_works(tmp_path, spawning):
    course = small_course(tmp_path)
    proofs = list(verify(course, course.assignment("seqs"), other_seeds=0))
    assert [proof.objections for proof in proofs] == [[]] * 7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("test", "processes"),
    [
        ("assert subprocess.run([sys.executable, 'work.py']).returncode == 0", 16),
        ("assert os.system(f'{sys.executable} work.py') == 0", 16),
        ("os.system('true')", 0),
    ],
)
def test_an_import_learns_whether_the_tests_need_processes(tmp_path, monkeypatch, test, processes):
    monkeypatch.setattr("grader.authoring.projects.trial.launcher_for", lambda _: Spawner(None))
    tests = f"import os, subprocess, sys, work\ndef test_it():\n    assert work.f()\n    {test}\n"
    course = imported(tmp_path, "def f(): return 1", tests)
    assert course.assignment("work").config.limits.processes == processes
