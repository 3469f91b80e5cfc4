"""The handout, as a student meets it: no statgrade, no fork, no UTF-8."""

import shutil
import signal
import subprocess
import sys
import zipfile

import pytest

from grader.authoring.synthetic import splice
from tests.practice.environments import python_for
from tests.support import COURSE, LDA, append, eventually, run, small_course, statgrade

DIVIDES_BY_N = LDA.replace("(len(x) - len(labels))", "len(x)")
OLD_CONSOLE = {
    "LC_ALL": "C",
    "PYTHONUTF8": "0",
    "PYTHONCOERCECLOCALE": "0",
    "PYTHONIOENCODING": "cp1252",
}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    out = tmp_path_factory.mktemp("released") / "lda"
    assert statgrade("release", "lda", "--out", out, "--course", COURSE.root).returncode == 0
    return out


@pytest.fixture(scope="module")
def python(released, tmp_path_factory):
    return python_for(released, tmp_path_factory.mktemp("environment"))


@pytest.fixture
def handout(released, tmp_path):
    return shutil.copytree(released, tmp_path / "my wörk")


@pytest.fixture
def check(python, handout):
    def check(source, *arguments):
        if source:
            (handout / "lda.py").write_text(source, encoding="utf-8")
        done = run([python, "check.py", *arguments], cwd=handout, env=OLD_CONSOLE)
        assert done.stderr == ""
        return done.returncode, " ".join(done.stdout.split())

    return check


def test_the_stub_has_everything_to_do_and_hints_come_on_request(check):
    status, output = check(None)
    assert (status, "to do class_priors, class_means" in output, "Hint 1" in output) == (
        1,
        True,
        False,
    )
    _, output = check(None, "posterior", "--hint")
    assert ("Hint 1 Adding one number" in output, "Hint 2" in output, "class_means" in output) == (
        True,
        False,
        False,
    )


def test_right_work_passes(check):
    status, output = check("# ”\n" + LDA)
    assert (status, "lda: 10 passing the public checks." in output) == (0, True)


def test_a_mistake_is_named_offline(check, handout):
    status, output = check(DIVIDES_BY_N, "--html")
    assert status == 1
    assert output.startswith("WRONG pooled_variance")
    assert "You divided the within-class sum of squares by n" in output
    assert "Expected 5 Yours 2.5" in output
    assert "<math" in (handout / "feedback.html").read_text(encoding="utf-8")


def test_own_packages_are_found_and_lock_files_ignored(check, handout):
    (handout / "mine").mkdir()
    (handout / "mine/core.py").write_text(LDA)
    (handout / ".#lda.py").symlink_to("nowhere")
    assert check("from mine.core import *\n")[0] == 0


def test_a_caller_is_not_blamed_for_its_helper(check):
    _, output = check(DIVIDES_BY_N, "lda_predict")
    assert "blocked lda_predict: It relies on `pooled_variance`" in output
    assert "WRONG" not in output


def test_an_old_console_gets_greek_spelt_out(check):
    code = "def normal_density(x, m, v):\n    return np.exp(-((x-m)/v)**2 / 2) / v / 2.5066283\n"
    assert "the standard deviation sigma." in check(splice(LDA, code))[1]


def test_a_hang_is_placed_and_terminal_codes_stay_text(check):
    code = (
        "def posterior(scores):\n    import time\n    time.sleep(20)\n"
        "def class_variances(x, y):\n    print('\\x1b]0;title\\x07')\n"
    )
    _, output = check(splice(LDA, code))
    assert "did not finish in time" in output
    assert " time.sleep(20)" in output
    assert "\\x1b]0;title\\x07" in output
    assert "lda: 8 passing the public checks" in output


def test_plain_pytest_and_its_debugger(python, handout):
    (handout / "lda.py").write_text(splice(LDA, "def posterior(scores):\n    return 1 / 0\n"))
    command = [python, "-m", "pytest", "-q", "-x", "--pdb"]
    done = subprocess.run(
        command, cwd=handout, input="p scores.shape\nq\n", capture_output=True, text=True
    )
    assert "(Pdb) (1, 2)" in done.stdout
    (handout / "lda.py").write_text(LDA)
    assert run([python, "-m", "pytest", "-q"], cwd=handout).returncode == 0


def test_watch_answers_each_save(python, handout, tmp_path):
    log = tmp_path / "log"
    with log.open("w") as output:
        watcher = subprocess.Popen([python, "check.py", "--watch"], cwd=handout, stdout=output)
    try:
        eventually(lambda: "lda: 10 to do" in log.read_text())
        (handout / "lda.py").write_text(LDA)
        eventually(lambda: "lda: 10 passing" in log.read_text())
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait(60) == 0
    finally:
        watcher.kill()


def test_check_in_a_course(tmp_path):
    (tmp_path / "lda.py").write_text(DIVIDES_BY_N)
    done = statgrade("check", cwd=tmp_path)
    assert (done.returncode, "You divided" in done.stdout) == (1, True)
    assert statgrade("check", "nothing", cwd=tmp_path).returncode == 2


def test_nothing_secret_is_in_the_handout(released):
    everything = b"".join(file.read_bytes() for file in released.rglob("*") if file.is_file())
    with zipfile.ZipFile(released / "checks/statgrade.pyz") as engine:
        everything += b"".join(map(engine.read, engine.namelist()))
    for secret in (
        COURSE.seed,
        "around_boundaries",
        "class_means(x, y)[class_of]",
        "def divides_by_n",
    ):
        assert secret.encode() not in everything


def test_release_as_a_zip_and_its_refusals(tmp_path):
    course = small_course(tmp_path / "course")

    def release(out):
        return statgrade("release", "seqs", "--out", tmp_path / out, cwd=course.root)

    assert release("h.zip").returncode == release("h").returncode == release("h").returncode == 0
    assert "seqs/seqs.py" in zipfile.ZipFile(tmp_path / "h.zip").namelist()
    append(tmp_path / "h/seqs.py", "# my work")
    assert "--force" in release("h").stderr
    assert release("h.zip/inside-a-file").returncode == 2
    append(course.assignment("seqs").statement, course.solution("seqs").read_text())
    refused = release("other")
    assert (refused.returncode, "README.md holds the code" in refused.stderr) == (2, True)
    assert not (tmp_path / "other").exists()


def test_help_imports_neither_numpy_nor_pandas():
    done = run([sys.executable, "-X", "importtime", "-m", "grader", "--help"])
    assert "verify" in done.stdout
    assert not [name for name in ("numpy", "pandas", "pytest") if name in done.stderr]
