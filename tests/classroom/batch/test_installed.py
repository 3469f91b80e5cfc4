"""statgrade as its users install it: outside the checkout, and not only for root."""

import csv
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import urllib.request
import zipfile
from pathlib import Path

import pytest

from tests.support import COURSE, LDA, ROOT, run, write_class, write_texts

NOBODY = 65534


def python_for_anyone():
    """This version of Python, from a place that an ordinary user can reach."""
    name = f"python3.{sys.version_info.minor}"
    for candidate in (Path(sys.base_prefix, "bin", name), Path("/usr/bin", name)):
        if candidate.exists() and all(
            each.stat().st_mode & 0o001 for each in candidate.resolve().parents
        ):
            return candidate
    return None


@pytest.fixture(scope="module")
def site(request):
    """A folder with an environment that has statgrade, and borrows this one's other packages."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        source = root / "source"
        listed = run(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT).stdout.splitlines()
        for file in (file for file in listed if (ROOT / file).exists()):
            (source / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / file, source / file)
        if request.param == "wheel":
            assert run([sys.executable, "-m", "build", "-wn", "-o", root, source]).returncode == 0
            [requirement] = root.glob("*.whl")
            tops = {name.split("/")[0] for name in zipfile.ZipFile(requirement).namelist()}
            assert {top for top in tops if not top.endswith(".dist-info")} == {"grader"}
        else:
            for step in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
                git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
                assert run([*git, *step], cwd=source).returncode == 0
            requirement = f"git+{source.as_uri()}"

        python = python_for_anyone() or sys.executable
        assert run([python, "-m", "venv", "--without-pip", root / "env"]).returncode == 0
        [packages] = root.glob("env/lib/*/site-packages")
        options = ["--no-deps", "--no-build-isolation", "--no-index", "--target", packages]
        installed = run([sys.executable, "-m", "pip", "install", *options, requirement])
        assert installed.returncode == 0, installed.stderr
        shutil.rmtree(source)
        borrowed = Path(sysconfig.get_path("purelib"))
        (packages / "borrowed.pth").write_text(str(reachable(borrowed, root)))
        yield root


def reachable(packages, root):
    if all(each.stat().st_mode & 0o001 for each in packages.parents):
        return packages
    ignore = shutil.ignore_patterns("playwright", "mypy*", "matplotlib", "tests")
    return shutil.copytree(packages, root / "site-packages", ignore=ignore)


@pytest.mark.parametrize(
    ("site", "user"),
    [pytest.param("git", "this user", marks=pytest.mark.slow), ("wheel", "an ordinary user")],
    indirect=["site"],
)
def test_demo_and_grade(site, user):
    identity = {}
    if user == "an ordinary user":
        if os.geteuid() or not python_for_anyone():
            pytest.skip("needs root, and a Python that other users can run")
        identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    home = Path(tempfile.mkdtemp(dir=site))
    [bundled] = site.glob("env/lib/*/site-packages/grader/bundled")
    thief = f"exec(open({str(bundled / 'reference/lda.py')!r}).read())"
    write_class(home / "class", {"honest": "import sqlite3\n" + LDA, "thief": thief})
    if identity:
        os.chown(home, NOBODY, NOBODY)

    def scores(*arguments):
        command = [site / "env/bin/python", "-m", "grader", *arguments]
        done = subprocess.run(
            command, cwd=home, env={"HOME": str(home)}, capture_output=True, text=True, **identity
        )
        assert done.returncode == 0, done.stderr
        with (home / arguments[-1] / "grades.csv").open(encoding="utf-8-sig") as sheet:
            return {row["student"]: row["score"] for row in csv.DictReader(sheet)}

    assert scores("demo", "--out", "demo")["mistake-divides-by-n"] == "92.5"
    assert scores("grade", "lda", "class", "--out", "out") == {"honest": "100", "thief": "0"}
    assert scores("grade", "lda", "class", "--unconfined", "--out", "control")["thief"] == "100"


@pytest.mark.parametrize("site", ["wheel"], indirect=True)
def test_bundled_checks_that_pass_functions_and_classes(site):
    """The bundled course then lies among the installed packages, and yet is no library."""
    home = Path(tempfile.mkdtemp(dir=site))
    write_texts(home, {"class/ann/estimators.py": COURSE.solution("estimators").read_text()})
    command = [site / "env/bin/python", "-m", "grader", "grade", "estimators", "class"]
    subprocess.run([*command, "--out", "out"], check=True, cwd=home, env={})
    result = json.loads((home / "out/students/ann/result.json").read_text())
    assert result["score"] == result["max_score"] > 0


@pytest.mark.parametrize("site", ["wheel", "git"], indirect=True)
def test_import_and_review(site):
    home = Path(tempfile.mkdtemp(dir=site))
    right, test = "def one(): return 1", "from work import one\ndef test_one(): assert one() == 1"
    write_texts(home, {"theirs/work.py": right, "theirs/test.py": test, "class/ann/work.py": right})
    command, options = [site / "env/bin/python", "-m", "grader"], {"cwd": home, "env": {}}
    for line in (
        "import pytest work --solution theirs/work.py --tests theirs/test.py",
        "grade work class --out out",
    ):
        subprocess.run([*command, *line.split()], check=True, **options)
    review = [*command, "review", "out", "--no-browser", "--marker", "me"]
    with subprocess.Popen(review, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            opener = urllib.request.build_opener(
                urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
            )
            with opener.open(server.stdout.readline().strip(), timeout=30) as page:
                assert "work" in page.read().decode()
        finally:
            server.terminate()
