"""The Python API, as docs/api.md shows it."""

import re

import pytest

import grader
from tests.support import COURSE, LDA, ROOT, write_class

WRONG = LDA + "\ndef class_priors(y):\n    return np.unique(y, return_counts=True)[1]\n"


def test_the_example_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    write_class(tmp_path / "submissions", {"s001": WRONG, "s002": LDA})
    monkeypatch.chdir(tmp_path)
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    exec(example, names := {})
    marks, explained = names["graded"].result, names["explained"]
    assert marks.score == explained.score == names["results"]["s001"].score < 100
    assert [each.name for each in marks.exercises if each.diagnosis] == []
    assert [each.name for each in explained.exercises if each.diagnosis] == ["class_priors"]
    assert names["results"]["s002"].score == 100
    assert "class_priors" in capsys.readouterr().out
    assert (tmp_path / "graded/grades.csv").exists()


@pytest.mark.parametrize(("work", "problem"), [("absent.py", "no such file"), (".", "no `lda.py`")])
def test_work_that_is_not_there_is_a_user_error(tmp_path, work, problem):
    with pytest.raises(grader.UserError, match=problem):
        grader.grade("lda", tmp_path / work, course=COURSE.root)
