"""Doctests, Classroom's tables, check50's checks, scripts and tests that print, as pytest files."""

import json
import re
import sys
import textwrap

import pytest

from grader.authoring.projects.kinds import written_tests
from grader.errors import UserError
from grader.files import read_files, write_files
from tests.support import run, statgrade, write_texts

TWICE = {"twice.py": "def double(x):\n    return 2 * x\n"}
WRONG = {"twice.py": "def double(x):\n    return 0\n"}


def encoded(files):
    return {name: textwrap.dedent(text).lstrip("\n").encode() for name, text in files.items()}


def written(files, student=(), chosen=None):
    return written_tests(encoded(files), student, chosen)


@pytest.fixture
def verdicts(tmp_path_factory):
    """Run written tests under plain pytest. Gives True for a pass, or else the failure's line."""

    def of(made, files):
        folder = tmp_path_factory.mktemp("project")
        replaced = {name for tests in made for name in set(tests.origins) - set(tests.needed)}
        kept = {name: text for name, text in encoded(files).items() if name not in replaced}
        write_files(folder, kept | {tests.path: tests.source.encode() for tests in made})
        arguments = [sys.executable, "-m", "pytest", "-rA", "--tb=no", *(t.path for t in made)]
        settings = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "400"}
        output = run(arguments, cwd=folder, env=settings).stdout
        lines = re.findall(r"(?m)^(PASSED|FAILED|ERROR) \S+::test_?(\S*)(.*)", output)
        assert lines, output
        return {name: kind == "PASSED" or reason for kind, name, reason in lines}

    return of


def passes(outcome):
    return {name for name, verdict in outcome.items() if verdict is True}


SHAPES = r'''
    """
    >>> SIDES
    4
    """
    import doctest
    SIDES = 4

    def lines(n):
        r"""
        >>> print(lines(2) + "\n")
        *
        *
        <BLANKLINE>
        >>> lines(-1)
        Traceback (most recent call last):
        ValueError: ...
        """
        if n < 0:
            raise ValueError("negative")
        return "\n".join("*" * n)

    def untested():
        """
        >>> untested()  # doctest: +SKIP
        1
        """

    class Square:
        @property
        def corners(self):
            """
            >>> list(range(Square().corners))  # doctest: +NORMALIZE_WHITESPACE
            [0,  1,  2,  3]
            """
            return SIDES

        @corners.setter
        def corners(self, value):
            pass

    if __name__ == "__main__":
        doctest.testmod(optionflags=doctest.ELLIPSIS)
'''


def test_doctests_are_the_instructors_whatever_the_students_docstrings_say(verdicts):
    files = {
        "src/art/__init__.py": "",
        "src/art/shapes.py": SHAPES,
        "tests/story.txt": ">>> from twice import double\n>>> x = double(2)\n>>> x\n4\n",
        "README.md": ">>> anything\n1\n",
        **TWICE,
    }
    made = written(files)
    assert {tests.subjects for tests in made} == {("src/art/shapes.py",), ("twice.py",)}
    assert passes(verdicts(made, files)) == {"art_shapes", "lines", "Square_corners", "story"}
    lying = SHAPES.replace("SIDES = 4", "SIDES = 3").replace("    4\n", "    3\n")
    assert passes(verdicts(made, files | WRONG | {"src/art/shapes.py": lying})) == {"lines"}
    assert [tests.origins for tests in written(files, ["twice.py"])] == [("tests/story.txt",)]


def table(*tests):
    return {".github/classroom/autograding.json": json.dumps({"tests": list(tests)})}


def test_classrooms_table_compares_as_its_runner_does(verdicts):
    def entry(name, output, comparison, run="python3 main.py", **more):
        return dict(
            name=name, run=run, input="3\r\n4", output=output, comparison=comparison, **more
        )

    files = table(
        entry("trimmed", "\n7\r\nDone ", "exact", points=2, setup="sudo -H pip3 install pytest"),
        entry("too little", "7", "exact", points=1.5),
        entry("part", "7", None, points=None),
        entry("pattern", r"^(?<digit>\d)\sDone$", "regex"),
        entry("anchored", "^Done", "regex"),
        entry("exit code", "7", "included", run="python main.py fail"),
        entry("piped", "DONE", "included", run="python3.8 main.py | tr a-z A-Z"),
        entry("part", "made", "exact", run="cat made", setup="pip install x && echo made > made"),
        entry("script", "7", "included", run="./go.sh", setup="chmod +x missing"),
        entry("bad setup", "7", "included", setup="false"),
    )
    files["go.sh"] = "#!/bin/bash\npython3 main.py"
    files["main.py"] = """
        import sys
        print(int(input()) + int(input()), "Done", sep="\\n")
        sys.exit(len(sys.argv) - 1)
    """
    [made] = written(files)
    assert passes(verdicts([made], files)) == {
        "trimmed",
        "part",
        "pattern",
        "piped",
        "part_2",
        "script",
    }
    assert {name: n for name, n in made.points.items() if n} == {
        "test_trimmed": 2,
        "test_too_little": 1.5,
    }
    assert made.subjects == ("main.py",)
    assert "`sudo -H pip3 install pytest` is not run" in " ".join(made.notes)


def test_a_runner_in_a_table_is_one_test_that_an_early_exit_cannot_pass(verdicts):
    files = TWICE | table(
        {"name": "pytest", "run": "pytest"},
        {"name": "unittest", "run": "python -m unittest twice_test"},
    )
    files["twice_test.py"] = """
        import unittest, twice
        class Twice(unittest.TestCase):
            def test_three(self):
                self.assertEqual(twice.double(3), 6)
    """
    [made] = written(files)
    assert (made.subjects, made.needed, made.points) == (("twice.py",), ("twice_test.py",), {})
    # If pytest could find the written file, its test would start itself.
    assert not re.match(r"test|.*_test\.py", made.path)
    assert passes(verdicts([made], files)) == {"pytest", "unittest"}
    assert not passes(verdicts([made], files | {"twice.py": "import os\nos._exit(0)"}))


def test_a_workflows_steps_take_the_place_of_the_table(verdicts):
    files = table({"name": "stale", "run": "false"}) | {"main.py": "print(2 * int(input()))"}
    files[".github/workflows/classroom.yml"] = """
        on: [push]
        jobs:
          grade:
            steps:
            - uses: actions/checkout@v4
            - uses: classroom-resources/autograding-io-grader@v1
              with: {test-name: five, command: python main.py, input: 05, expected-output: 10,
                     comparison-method: exact, max-score: 3}
            - uses: classroom-resources/autograding-command-grader@v1
              with: {test-name: no input, command: python main.py, max-score: 1}
    """
    [made] = written(files)
    assert made.points == {"test_five": 3, "test_no_input": 1}
    assert passes(verdicts([made], files)) == {"five"}


ASKING = """
    while (n := int(input("n: "))) < 0:
        pass
    print("Twice:", 2 * n)
"""
CHECKS = {
    "main.py": ASKING,
    "base/.cs50.yml": "check50: true",
    "base/__init__.py": """
        import check50
        @check50.check()
        def exists():
            check50.exists("main.py")
            check50.include("answer.txt")
            return "state"
    """,
    "checks/.cs50.yml": 'check50:\n  files:\n    - !exclude "*"\n    - !require main.py',
    "checks/answer.txt": "Twice: 6\n",
    "checks/__init__.py": """
        import check50
        from time import time
        base = check50.import_checks("../base")
        from base import *

        @check50.check(base.exists)
        def test_three(state):
            "doubles 3"
            assert state == "state" and time()
            test_with("3").stdout(open("answer.txt")).exit(0)

        @check50.check(test_three)
        def negative():
            test_with("-4711").reject(timeout=0.3)

        @check50.check(exists)
        def no_input():
            check50.run("python3 main.py").stdin(check50.EOF).exit(1)

        def test_with(typed):
            return check50.run("python3 main.py").stdin(typed)
    """,
}


def test_check50_runs_its_checks_after_those_that_they_depend_on(verdicts):
    [made] = written(CHECKS, chosen=["checks/.cs50.yml"])
    assert (made.subjects, made.needed) == (("main.py",), ("checks/answer.txt",))
    assert passes(verdicts([made], CHECKS)) == {"exists", "three", "negative", "no_input"}
    outcome = verdicts([made], CHECKS | {"main.py": ASKING.replace("2 * n", "3 * n")})
    assert passes(outcome) == {"exists", "no_input"}
    assert "doubles 3" in outcome["negative"]


def test_check50s_yaml_checks_are_found_beside_the_work(verdicts):
    files = {"main.py": ASKING}
    files[".cs50.yml"] = """
        check50:
          checks:
            three:
              - {run: python3 main.py, stdin: 3, stdout: "Twice: 6", exit: 0}
            2 wrong:
              - {run: python3 main.py, stdin: 2, stdout: "Twice: 5"}
    """
    outcome = verdicts(written(files), files)
    assert (passes(outcome), len(outcome)) == ({"three"}, 2)


PRINTING = """
    import time, pytest
    from twice import *

    def test_words():
        print("ok" if double(3) == 6 else "NOT ok")

    def test_given(numbers):
        for n in numbers:
            if double(n) != n + n:
                print("FAILURE for", n)
                return
        print("SUCCESS for", numbers)

    def test_caught():
        try:
            assert double(1) == 2
            print("passed")
        except AssertionError:
            print("no")

    def test_returns():
        return double(4) == 8

    def test_asserts():
        print([double(1.5)])
        assert double(5) == 10

    @pytest.mark.parametrize("n", [0, 7])
    def test_cases(n):
        print(n, double(n))

    def test_crash():
        print(double("a") == "aa")

    def test_fraction():
        answer = double(0.1)
        print("got", answer)

    def test_time():
        start = time.time()
        print(double(1) == 2, round(time.time() - start))

    def test_order():
        print(double(1) == 2, *set("abcdefgh"))

    def test_stale():
        print("PASS" if double(1) == 3 else "FAIL")

    if __name__ == "__main__":
        numbers = [1, 2]
        print("Testing")
        test_words()
        test_given(numbers)
"""


def test_tests_that_print_are_graded_by_their_own_prints_or_refused(verdicts):
    files = TWICE | {"test_twice.py": PRINTING}
    made = written(files)
    chatty = "def double(x):\n    print('FAILURE?', x)\n    return 2 * x\n"
    outcome = verdicts(made, files | {"twice.py": chatty})
    sound = {"words", "given", "caught", "returns", "asserts", "cases[0]", "cases[7]", "crash"}
    assert passes(outcome) == sound
    assert "`got 0.2`, which another right answer may round" in outcome["fraction"]
    assert "a time" in outcome["time"]
    assert "varies from run to run" in outcome["order"]
    assert "`FAIL` on the solution" in outcome["stale"]
    boasting = "def double(x):\n    print('ok')\n    return x - x\n"
    assert passes(verdicts(made, files | {"twice.py": boasting})) == {"cases[0]"}


def test_ordinary_tests_and_their_helpers_are_left_alone():
    illustrated = {"twice.py": TWICE["twice.py"].replace(":", ':\n    ">>> double(1)"')}
    files = illustrated | {
        "tests/run_tests.py": "import unittest, twice\nunittest.main(module=None)",
        "tests/checking.py": "import sys\nsys.path.append('.')\ndef same(a, b):\n    assert a == b",
        "tests/conftest.py": "print('starting')",
        "tests/data.txt": ">>>> >>>>",
        "tests/test_twice.py": """
            import unittest
            from checking import same
            from twice import double
            def test_helper():
                print(double(1))
                same(double(1), 2)
            def test_runs():
                double(1)
                print("done")
            class Twice(unittest.TestCase):
                def test_method(self):
                    print(double(2))
                    self.assertEqual(double(2), 4)
        """,
    }
    assert written(files) == written(files, chosen=[*files.keys() - TWICE.keys()]) == []


EXITING = """
    import sys, time, twice
    start = time.time()
    got = twice.double(1.5)
    print("got", got, "in", time.time() - start)
    sys.exit(got != 3)
"""
ONLY_PRINTING = """
    import sys, twice
    if len(sys.argv) > 1:
        sys.exit("It takes no arguments")
    print("right" if twice.double(3) + 1 == 7 else "wrong")
"""
HAND_ROLLED = """
    from twice import double
    def test(got, expected):
        print("OK" if got == expected else "X", got)
    def main():
        print("double")
        for n in (1, 2):
            test(double(n), n + n)
    main()
"""


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("marker.py", EXITING),
        ("marker.py", ONLY_PRINTING),
        pytest.param("marker.py", HAND_ROLLED, marks=pytest.mark.slow),
        pytest.param(
            "marker.sh",
            'python3 -c "import twice; assert twice.double(3) == 6" && echo right',
            marks=pytest.mark.slow,
        ),
    ],
    ids=["exit code", "prints", "own runner", "shell"],
)
def test_a_script_is_one_test_that_wrong_work_fails(verdicts, name, script):
    files = TWICE | {name: script}
    made = written(files, ["twice.py"], [name])
    chatty = {"twice.py": TWICE["twice.py"] + "print('loaded')"}
    assert list(verdicts(made, files | chatty).values()) == [True]
    assert not passes(verdicts(made, files | WRONG))
    if script == EXITING:
        assert not passes(verdicts(made, files | {"twice.py": "raise SystemExit(0)"}))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("marker.py", "import time, twice\nprint(time.strftime('%H'), twice.double(3) == 6)"),
        ("marker.py", "import twice\ntwice.double(3)\nprint('done')"),
        ("marker.sh", 'python3 -c "import twice; print(twice.double(3) + 1 == 7)"'),
    ],
)
def test_a_script_that_cannot_be_graded_is_refused(name, script):
    [made] = written(TWICE | {name: script}, ["twice.py"], [name])
    assert "it cannot be graded" in made.source


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"autograding.json": "{"}, "not a table"),
        (table({"name": "x"}), "missing required field `run`"),
        (table(), "no tests"),
        (table({"run": "pip install x"}), "no command"),
        (table({"run": "x", "output": "(", "comparison": "regex"}), "cannot read its pattern"),
        ({"a.py": '"""\n>>>x\n"""'}, "doctest cannot read"),
        ({".cs50.yml": "check50: true"}, "`__init__.py`, are not in the project"),
        ({".cs50.yml": "check50:\n  checks:\n    a:\n      - {go: x}"}, "check50 cannot read"),
        (
            {"c.py": "import check50\nfor n in 1, 2:\n  @check50.check()\n  def one(): pass"},
            "makes checks as it runs",
        ),
    ],
)
def test_what_cannot_be_read_is_named(files, problem):
    with pytest.raises(UserError, match=re.escape(problem)):
        written(files)


def import_and_grade(folder, files, works, *options):
    write_texts(folder / "project", files)
    ran = statgrade("import", "project", "work", "project", *options, cwd=folder)
    assert ran.returncode == 0, ran.stderr
    for student, work in works.items():
        write_texts(folder / "class" / student, work)
    graded = statgrade("grade", "work", "class", "--out", "graded", "--jobs", 1, cwd=folder)
    results = {
        file.parent.name: json.loads(file.read_text())["exercises"]
        for file in (folder / "graded").rglob("result.json")
    }
    assert results.keys() == works.keys(), graded.stderr
    scores = {name: [test["score"] for test in tests] for name, tests in results.items()}
    return ran.stdout, scores


@pytest.mark.slow
def test_doctests_tables_and_printing_tests_are_proved(tmp_path):
    files = table({"name": "io", "run": "python3 twice.py", "input": "4", "output": "8"})
    files["twice.py"] = '''
        def double(x):
            """
            >>> double(3)
            6
            """
            return 2 * x
        if __name__ == "__main__":
            typed = input()
            print(double(int(typed)))
    '''
    files["test_twice.py"] = "from twice import *\ndef test_one():\n    print(double(1) == 2)"
    chatty = files["twice.py"] + "    import sys, fractions\n"
    works = {"right": {"twice.py": chatty}, "wrong": WRONG}
    options = [word for name in files for word in ("--tests", name)]
    said, scores = import_and_grade(tmp_path, files, works, *options)
    assert "Proved: 3 of 3" in said
    assert scores == {"right": [1, 1, 1], "wrong": [0, 0, 0]}


@pytest.mark.slow
def test_check50_runs_confined_and_its_hidden_checks_stay_out_of_the_handout(tmp_path):
    works = {"right": {"main.py": ASKING}, "silent": {"main.py": ASKING.replace('"n: "', "")}}
    _, scores = import_and_grade(tmp_path, CHECKS, works, "--tests", "checks")
    assert scores == {"right": [1, 1, 1, 1], "silent": [1, 0, 0, 0]}
    settings = tmp_path / "exercises/work/assignment.yaml"
    settings.write_text(settings.read_text().replace("public: false", "public: true", 2))
    released = statgrade("release", "work", "--out", "handout", cwd=tmp_path)
    assert released.returncode == 0, released.stderr
    handout = b"".join(read_files(tmp_path / "handout").values())
    assert b"doubles 3" in handout
    assert b"-4711" not in handout
