import pytest

from tests.classroom.term.classroom import Classroom, QuickMarker


@pytest.fixture
def marker(monkeypatch):
    quick = QuickMarker()
    monkeypatch.setattr("grader.classroom.batch.run.mark_all", quick.mark_all)
    monkeypatch.setattr("grader.classroom.batch.run.provenance_maker", quick.provenance_maker)
    return quick


@pytest.fixture
def room(tmp_path, marker):
    return Classroom(tmp_path)
