"""Which of one student's files are graded, and what is refused without harm to the others."""

import os
import stat
import zipfile

import pytest

from grader.collecting import tree
from grader.model.course import Assignment
from grader.model.work import MAX_SOURCE_BYTES
from tests.classroom.intake.downloads import STUB, code, notebook, take, write, zipped

WORK, OTHER = code("work"), code("other")
MORE = OTHER + "def class_means(x, y):\n    return 0\n"
HANDOUT = {
    "check.py": "",
    "conftest.py": "",
    "pytest.ini": "",
    "statement.html": "",
    "checks/lda.py": OTHER,
    "grader/lda.py": OTHER,
    "data/Default.csv": "a\n1\n",
    ".github/workflows/check.yml": "",
    ".git/HEAD": "",
    ".ipynb_checkpoints/lda-checkpoint.ipynb": notebook(OTHER),
    "__pycache__/lda.cpython-311.pyc": "",
}


@pytest.fixture
def hand_in(tmp_path):
    """Take in `s2`'s files between two students, whom nothing may harm (nbgrader issue 416)."""

    def hand_in(files, form="class", **options):
        everyone = {"s1/lda.py": code(1), "s3/lda.py": code(3)}
        everyone |= {f"s2/{name}": content for name, content in files.items()}
        taken = take(write(tmp_path / form, everyone), **options)
        assert (taken.modules["s1"], taken.modules["s3"]) == (code(1), code(3))
        return taken

    return hand_in


@pytest.mark.parametrize(
    "name",
    ["LDA.PY", "lda (2).py", "lda.py.txt", "lda.py.py", "Übung 1.py", "AB lda.ipynb", "a/b/hw.py"],
)
def test_a_renamed_file_is_graded_and_the_student_told(hand_in, name):
    content = notebook(WORK) if name.endswith("ipynb") else WORK
    taken = hand_in({name: content, "scratch.py": "print(1)", "report.pdf": "%PDF"})
    assert WORK in taken.modules["s2"]
    wanted = "lda.ipynb" if name.endswith("ipynb") else "lda.py"
    assert taken.submissions["s2"].notes == (f"`{name}` was used as `{wanted}`.",)


@pytest.mark.parametrize(
    "files",
    [
        {"hw/src/lda.py": WORK},
        {"a.zip": zipped({"b.zip": zipped({"hw\\lda.py": WORK, "__MACOSX/._lda.py": "\0"})})},
        {"lda.py": STUB, "solution.py": WORK},
        {"lda.py": "# Student Two\n" + STUB, "lda.ipynb": notebook(STUB, WORK)},
        {"lda.py": "", "lda (1).py": WORK},
        {"lda.py": "def class_priors(y):\n    pass\n", "hw.py": WORK},
        {"lda.py": 'def class_priors(y):\n    return ""  # Write your answer\n', "hw.py": WORK},
        {"lda.py": WORK, "lda.ipynb": notebook("from lda import *")},
        {"hw.py": WORK, "try.py": "from hw import class_priors\n"},
        {"a/lda.py": WORK, "b/lda.py": WORK},
        {"lda.py": WORK, **HANDOUT},
        {"hw.py": WORK, **HANDOUT},
        {"lda.py": WORK, "pyvenv.cfg": "", "lib/lda.py": MORE},
    ],
)
def test_the_work_is_found_without_doubt(hand_in, files):
    taken = hand_in(files)
    assert WORK in taken.modules["s2"]
    assert (list(taken.work["s2"].files), taken.problems) == (["lda.py"], {})


@pytest.mark.parametrize("rival", ["lda_old.py", "old/lda.py", "lda (1).py"])
def test_the_name_that_was_asked_for_wins_but_not_silently(hand_in, rival):
    taken = hand_in({"lda.py": WORK, rival: OTHER})
    assert taken.work["s2"].files == {"lda.py": WORK.encode()}
    assert taken.problems["s2"] == f"`lda.py` was used, and not `{rival}`."
    assert taken.submissions["s2"].notes == (taken.problems["s2"],)


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": WORK, "b.py": OTHER},
        {"v1/lda.py": WORK, "v2/lda.py": OTHER},
        {"lda (1).py": WORK, "lda (2).py": OTHER},
        {"lda.py": WORK, "final.py": MORE},
        {"report.pdf": "%PDF", "work.rar": ""},
        {"hello.py": "print('hello')"},
        {"check.py": ""},
    ],
)
def test_a_refusal_names_what_was_expected_and_what_was_found(hand_in, files):
    refusal = hand_in(files).refused["s2"]
    assert all(f"`{name}`" in refusal for name in ["lda.py", *files])


def test_a_damaged_notebook_does_not_lose_to_the_handouts_stub(hand_in):
    taken = hand_in({"lda.py": STUB, "work.ipynb": notebook(WORK)[:-9]})
    assert "`work.ipynb` is not a readable notebook" in taken.refused["s2"]


def test_helpers_packages_and_small_data_come_along(hand_in):
    wanted = {
        "lda.py": "from parts import *\n",
        "parts.py": "try: import util\nexcept ImportError: pass\n" + WORK,
        "util/__init__.py": "",
        "util/sums.py": "",
        "tables/prior.csv": "0.5\n",
    }
    rest = {"unused.py": "#" * 2**19, "big.csv": "0" * (2**20 + 1), "plot.png": ""}
    taken = hand_in({f"hw/{name}": text for name, text in (wanted | rest).items()})
    assert taken.work["s2"].files == {name: text.encode() for name, text in wanted.items()}
    assert "`big.csv`" in taken.submissions["s2"].notes[-1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_bytes_are_passed_on_as_they_are(hand_in, encoding):
    content = code("é").replace("\n", "\r\n").encode(encoding)
    assert take_files(hand_in({"lda.py": content, "notes.py": ""})) == {"lda.py": content}


def take_files(taken):
    return taken.work["s2"].files


def test_earlier_modules_may_be_renamed_or_notebooks(tmp_path):
    for name, uses in {"first": "", "second": "", "last": "first, second"}.items():
        config = f"format: 1\ntitle: T\nuses: [{uses}]\nexercises: [{{name: f_{name}, points: 1}}]"
        write(tmp_path / "exercises" / name / "assignment.yaml", config)
    files = {
        "s/last.py": "def f_last(): return 3",
        "s/week 1.py": "def f_first(): return 1",
        "s/old/second.ipynb": notebook("def f_second(): return 2"),
    }
    last = Assignment("last", tmp_path / "exercises/last")
    work = take(write(tmp_path / "class", files), assignment=last).work["s"]
    assert (set(work.files), set(work.cells)) == (
        {"last.py", "first.py", "second.py"},
        {"second.py"},
    )
    assert work.files["first.py"] == b"def f_first(): return 1"


def test_environments_and_the_handout_count_against_no_limit(hand_in):
    folders = [".git", ".venv", "myenv/lib", "grader", "data"]
    files = {f"{folder}/{n}.py": OTHER for folder in folders for n in range(tree.MAX_FILES + 1)}
    taken = hand_in(files | {"myenv/pyvenv.cfg": "", "lda.py": WORK}, "class.zip")
    assert take_files(taken) == {"lda.py": WORK.encode()}


@pytest.mark.parametrize(
    ("link", "target"),
    [("s2/lda.py", "s1/lda.py"), ("s2/hw", "s1"), ("s2", "s1"), ("s2.py", "s1/lda.py")],
)
def test_a_link_to_other_work_is_not_graded(tmp_path, link, target):
    path = write(tmp_path / "class", {"s1/lda.py": WORK})
    (path / link).parent.mkdir(exist_ok=True)
    (path / link).symlink_to(path / target)
    taken = take(path)
    assert list(taken.work) == ["s1"]
    assert "inks are not followed" in taken.refused["s2"]


def test_linked_helpers_and_data_are_not_read(tmp_path):
    secret = write(tmp_path / "secret.py", OTHER)
    path = write(tmp_path / "class", {"s1/lda.py": "import tools\n" + WORK, "s2/lda.py": WORK})
    (path / "s1/tools.py").symlink_to(secret)
    (path / "s2/table.csv").symlink_to(secret)
    os.mkfifo(path / "s2/pipe.txt")
    taken = take(path)
    assert "`tools.py` is a link" in taken.refused["s1"]
    assert take_files(taken) == {"lda.py": WORK.encode()}
    assert "`table.csv`" in taken.problems["s2"]


def link_member(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def nested(depth):
    return zipped({"lda.py": WORK} if depth == 1 else {"in.zip": nested(depth - 1)})


def locked():
    content = bytearray(zipped({"lda.py": WORK}))
    content[content.index(b"PK\1\2") + 8] |= 1
    return bytes(content)


def understated():
    """The directory claims ten bytes for a megabyte."""
    content = bytearray(zipped({"lda.py": "#" * 2**20}))
    size = content.index(b"PK\1\2") + 24
    content[size : size + 4] = (10).to_bytes(4, "little")
    return bytes(content)


BAD_ARCHIVES = {
    "parent": (lambda: zipped({"lda.py": WORK, "../../x.py": ""}), "points outside"),
    "windows": (lambda: zipped({"lda.py": WORK, "a\\..\\..\\x.py": ""}), "points outside"),
    "absolute": (lambda: zipped({"/x/lda.py": WORK}), "points outside"),
    "drive": (lambda: zipped({"C:\\lda.py": WORK}), "points outside"),
    "link": (lambda: zipped({link_member("lda.py"): "../s1/lda.py"}), "is a link"),
    "nested": (lambda: nested(4), "nested more than 3"),
    "deep": (lambda: zipped({"a/" * 5000 + "lda.py": WORK}), "nested more than 20"),
    "many": (lambda: zipped({f"{n}.txt": "" for n in range(1001)}), "more than 1000"),
    "listing": (lambda: b"PK\1\2" * 100_001, "more than 100,000"),
    "name": (lambda: zipped({".py" * 20_000 + "/x": "", "a.py" * 9999: ""}), "longer than 255"),
    "large": (lambda: zipped({"lda.py": "#" * (MAX_SOURCE_BYTES + 1)}), "limit of 256 KB"),
    "understated": (understated, "cannot be read"),
    "method": (lambda: zipped({"lda.py": WORK}, zipfile.ZIP_BZIP2), "unusual method"),
    "password": (locked, "password"),
    "cut": (lambda: zipped({"lda.py": WORK})[:-30], "cannot be read"),
    "twice": (lambda: zipped({"lda.py": WORK, "./lda.py": OTHER}), "Two files"),
}


@pytest.mark.parametrize("kind", BAD_ARCHIVES)
def test_a_bad_archive_is_refused_alone(hand_in, tmp_path, kind):
    make, cause = BAD_ARCHIVES[kind]
    assert cause in hand_in({"work.zip": make()}, "class.zip").refused["s2"]
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


def test_work_just_within_the_limits_is_taken(hand_in):
    assert hand_in({"work.zip": nested(3)}, "a").modules["s2"] == WORK
    assert len(hand_in({"lda.py": "#" * MAX_SOURCE_BYTES}, "b").modules["s2"]) == MAX_SOURCE_BYTES


def test_the_size_of_a_students_archives_is_limited_in_sum(hand_in, monkeypatch):
    monkeypatch.setattr(tree, "MAX_ARCHIVE_BYTES", 2**20)
    part = zipped({"zeros.bin": bytes(600_000)}, zipfile.ZIP_STORED)
    assert (
        "limit of 1 MB" in hand_in({"a.zip": zipped({"b.zip": part, "c.zip": part})}).refused["s2"]
    )


def test_escaping_paths_in_the_download_itself(tmp_path):
    files = {"s1/lda.py": WORK, "s2/lda.py": OTHER, "s2/../s1/lda.py": OTHER, "../s3/lda.py": OTHER}
    taken = take(write(tmp_path / "class.zip", files))
    assert taken.modules == {"s1": WORK}
    assert "points outside" in taken.refused["s2"]
    assert "points outside" in taken.problems["../s3/lda.py"]


def test_a_refusal_does_not_show_the_instructors_paths(tmp_path):
    def vanished():
        raise FileNotFoundError(2, "No such file or directory", str(tmp_path))

    with pytest.raises(tree.Refusal) as refusal:
        tree.Node("lda.py", 1, vanished).read(10)
    assert str(refusal.value) == "`lda.py` cannot be read: No such file or directory."
