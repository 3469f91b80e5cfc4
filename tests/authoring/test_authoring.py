import json
import re
import sys

import pytest

from grader.authoring.scaffold import new_assignment, start_course
from grader.errors import UserError
from grader.model.course import Course
from tests.support import (
    COURSE,
    ROOT,
    authored,
    edit,
    examining,
    exercise,
    lost,
    run,
    small_course,
    statgrade,
    write_texts,
)


def test_the_guide_works_as_printed(tmp_path):
    course = tmp_path / "my-course"
    assert statgrade("init", course, cwd=tmp_path).returncode == 0
    assert Course(course).names == COURSE.names
    assert Course(course).seed != COURSE.seed
    assert statgrade("new", "text_tools", cwd=course).returncode == 0
    assert statgrade("verify", "text_tools", cwd=course).returncode == 0

    guide = (ROOT / "docs/authoring.md").read_text()
    files = re.findall(r"^`([\w/.]+)`\n\n```\w+\n(.*?)```", guide, re.M | re.S)
    assert len(files) == 8
    for name, content in files:
        (course / name).write_text(content)
    assert statgrade("stubs", "text_tools", cwd=course).returncode == 0
    verified = statgrade("verify", "text_tools", cwd=course)
    assert verified.returncode == 0, verified.stdout

    (tmp_path / "s001.py").write_text(
        "def caesar(text, shift):\n    return ''.join(chr(ord(c) + shift) for c in text)\n"
    )
    graded = statgrade(
        "grade", "text_tools", tmp_path / "s001.py", "--out", tmp_path / "out", cwd=course
    )
    assert graded.returncode == 0
    result = json.loads((tmp_path / "out/students/s001/result.json").read_text())
    assert [each["diagnosis"]["id"] for each in result["exercises"]] == ["undefined", "runs-past-z"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The course that the guide's examples of each kind add up to."""
    course = start_course(tmp_path_factory.mktemp("shop"))
    guide = (ROOT / "docs/authoring.md").read_text().partition("## Other kinds of exercise")[2]
    settings = "".join(re.findall(r"```yaml\n(.*?)```", guide, re.S))
    files = {"exercises/shop/assignment.yaml": f"format: 2\ntitle: Shop\nexercises:\n{settings}"}
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", guide, re.S):
        files[name] = files.get(name, "") + code
    files["exercises/shop/test_shop.py"] = files["reference/checks/test_shop.py"]
    # Hidden checks that are all public would be refused as a leak.
    files["reference/checks/test_shop.py"] += f"def unused():\n    return {list(range(200))}\n"
    write_texts(course.root, files | {"exercises/shop/statement.md": "Run a shop."})
    assert statgrade("stubs", "shop", cwd=course.root).returncode == 0
    return course


def solution_of(shop):
    files = shop.solution_files(shop.assignment("shop"))
    return {name: file.read_text() for name, file in files.items()}


SLIPS = {
    "Basket.add": ("shop.py", "get(item, 0) + 1", "get('egg', 0) + 1"),
    "Basket.remove": ("shop.py", "self._counts.pop(item)", "self._counts[item]"),
    "tickets": ("shop.py", "first += 1", "first += 2"),
    "VAT": ("shop.py", "20 / 120", "20 / 100"),
    "rank": ("shop.py", "items.sort(key=price)", "items.sort()"),
    "receipt": ("shop.py", "    print(total)\n", ""),
    "coins": ("shop.py", "[2] * (rest // 2)", "[1, 1] * (rest // 2)"),
    "demand_model": ("shop.py", "Regression().fit", "Regression(fit_intercept=False).fit"),
    "demand_plot": ("shop.py", "scatter(prices, sales)", "scatter(sales, prices)"),
    "till": ("till.py", "sys.exit(2)", "sys.exit(1)"),
    "in_cents": ("money.py", "euros * CENTS", "euros"),
}


@pytest.mark.slow
def test_each_kind_in_the_guide_is_graded_and_explained(shop):
    right = solution_of(shop)
    with examining(shop, "shop") as grade:
        assert lost(grade.files(right)) == set()
        redrawn = right["shop.py"].replace("scatter(prices, sales)", "plot(prices, sales, 'o')")
        assert lost(grade.files(right | {"shop.py": redrawn, "currency.py": "SYMBOL = 1"})) == set()
        for name, (file, old, new) in SLIPS.items():
            result = grade.files(right | {file: right[file].replace(old, new)})
            assert lost(result) == {name}
            assert exercise(result, name).example
            assert "To work on" in grade.page(result)


@pytest.mark.slow
def test_each_kind_in_the_guide_is_handed_out_and_checked(shop, tmp_path):
    (shop.exercises / "shop/roster.csv").write_text("private")
    done = statgrade("release", "shop", "--out", tmp_path, cwd=shop.root)
    assert ("Left out: roster.csv" in done.stdout, list(tmp_path.rglob("roster.csv"))) == (True, [])
    stub = (tmp_path / "money.py").read_text()
    assert ("import SYMBOL" in stub, "def label" in stub, "euros * CENTS" in stub) == (
        True,
        True,
        False,
    )
    assert "pass" not in run([sys.executable, "check.py"], cwd=tmp_path).stdout
    write_texts(tmp_path, solution_of(shop))
    assert run([sys.executable, "check.py"], cwd=tmp_path).returncode == 0
    assert "12 passed" in run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path).stdout


COUNTER = """
class Counter:
    "Counts."
    def __init__(self, start):
        self.n = start
    def step(self):
        "Add 1, and return the count."
        self.n += 1
        return self.n
"""


def test_verify_proves_methods_and_scripts_and_their_mistakes_are_named(tmp_path):
    settings = """
    exercises:
      - {name: Counter.step, points: 1}
      - {name: echo, points: 1, script: echo.py}
    """
    checks = """
    def test_Counter_step(agrees):
        counter = agrees.Counter(5)
        agrees.Counter(9)
        counter.step(), counter.step()
    def test_echo(agrees):
        agrees.echo(stdin="hi")
    """
    mistakes = """
    from grader.kit import mistake
    @mistake("Counter.step")
    def forgets(self):
        "You do not keep the new count."
        return self.n + 1
    @mistake("echo")
    def once():
        "Say it twice."
        print(input())
    """
    others = {
        "reference/files/work/echo.py": '"Say a line twice."\nprint(input() * 2)',
        "reference/mistakes/work.py": mistakes,
        "reference/alternatives/work/a.py": COUNTER.replace("self.n += 1", "self.n = 1 + self.n"),
        "reference/alternatives/work/b/work.py": COUNTER.replace("+= 1", "-= -1"),
        "reference/alternatives/work/b/echo.py": "line = input()\nprint(line + line)",
    }
    course = authored(tmp_path, settings, COUNTER, checks, **others)
    edit(tmp_path / "exercises/work/test_work.py", "Counter(5)", "Counter(start=0)")
    edit(tmp_path / "exercises/work/test_work.py", "counter", "it")
    assert statgrade("stubs", cwd=tmp_path).returncode == 0
    done = statgrade("verify", "--seeds", "0", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"mistake loses marks \(2 in all\)\n.* [1-9]\d* mutants lose", done.stdout)
    wrong = COUNTER.replace("self.n += 1", "pass").replace("return self.n", "return 1 + self.n")
    with examining(course, "work") as grade:
        result = grade.files({"work.py": wrong, "echo.py": "print(input())"})
    assert [each.diagnosis.id for each in result.exercises] == ["forgets", "once"]


def test_init_writes_over_nothing(tmp_path):
    (tmp_path / "thesis.txt").touch()
    assert statgrade("init", tmp_path).returncode == 2
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.txt"]


@pytest.mark.parametrize("name", ["seqs", "random", "numpy", "check", "My-Work", "../up", "class"])
def test_new_refuses_a_name_that_would_not_work(tmp_path, name):
    with pytest.raises(UserError):
        new_assignment(small_course(tmp_path), name)
