import pytest

from grader.errors import UserError
from grader.model.config import AssignmentConfig
from grader.model.settings import read_settings
from tests.support import edit, small_course, statgrade

GOOD = (
    "format: 1\ntitle: 2024\nexercises:\n  - name: f\n    points: 5\n  - name: g\n    points: 1e1\n"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "a.yaml").write_text(GOOD, encoding=encoding, newline="\r\n")
    config = read_settings(tmp_path / "a.yaml", AssignmentConfig)
    assert (config.title, [each.points for each in config.exercises]) == ("2024", [5, 10])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("points: 5", "ponts: 5", r"line 5 .*unknown setting `ponts`\nDid you mean `points`\?"),
        ("points: 5", "points: five", r"line 5 \(exercises.0.points\): Expected a number"),
        ("points: 5", "points: -5", r"line 5 .*>= 0"),
        ("points: 5", "points: .nan", "line 5"),
        ("    points: 5\n", "", r"line 4 .*missing setting `points`\nAdd it"),
        ("    points: 5", "\tpoints: 5", r"line 5: .*\nIndent with spaces"),
        ("title: 2024", "title: a: b", r"line 2: .*\n.*quotes"),
        ("title: 2024", "title: a\ntitle: b", "line 3: `title` is given twice"),
        ("name: g", "name: f", "`f` is listed twice"),
        ("format: 1", "format: 3", r"line 1 \(format\): this version of statgrade"),
        (GOOD, "", "missing setting `format`"),
    ],
)
def test_bad_yaml_gets_file_place_and_remedy(tmp_path, old, new, message):
    (tmp_path / "a.yaml").write_text(GOOD.replace(old, new))
    with pytest.raises(UserError, match=f"a.yaml, .*{message}"):
        read_settings(tmp_path / "a.yaml", AssignmentConfig)


def test_the_command_exits_2_without_a_traceback(tmp_path):
    small_course(tmp_path)
    settings = tmp_path / "exercises/seqs/assignment.yaml"
    edit(settings, "points: 60", "points: lots")
    line = settings.read_text().partition("points: lots")[0].count("\n") + 1
    done = statgrade("grade", "seqs", "reference/seqs.py", "--out", "out", cwd=tmp_path)
    assert done.returncode == 2
    assert f"assignment.yaml, line {line} " in done.stderr
    assert "Traceback" not in done.stderr
