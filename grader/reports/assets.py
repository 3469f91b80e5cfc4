"""Prepare what every page of an assignment shares."""

from grader.diagnosis.recording import AnswerKeyCache
from grader.model.figure import PageAssets
from grader.reports.formulas import mathml


def page_assets(key_cache: AnswerKeyCache) -> PageAssets:
    """Return the formulas and the reference's plots, which all of an assignment's pages share."""
    assignment = key_cache.assignment
    settings = assignment.folder / "assignment.yaml"
    exercises = assignment.config.exercises
    formulas = {each.name: mathml(each.formula, settings) for each in exercises if each.formula}
    return PageAssets(formulas, key_cache.pictures)
