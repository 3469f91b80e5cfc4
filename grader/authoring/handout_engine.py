"""The engine that a handout carries: its one file, and the packages that it asks for."""

import hashlib
import io
import zipfile
from collections.abc import Iterable, Mapping

from grader.authoring.vendor import engine_files, modules_run_by
from grader.model.rules import Rules
from grader.model.versions import PYTHON
from grader.practice.workspace import CHECKS_FOLDER
from grader.reports.pages import render

ENGINE_FILE = f"{CHECKS_FOLDER}/statgrade.pyz"

# What `python check.py`, plain pytest and the checks themselves start from, or import by name.
_ENTRIES = (
    *("grader.cli.commands.check", "grader.practice.plain", "grader.kit"),
    *("grader.runner.spawn_main", "grader.protocol.pandas_types", "grader.protocol.torch_types"),
)
_NOTEBOOK_ENTRIES = ("grader.practice.notebook.kernel", "grader.practice.notebook.checker")
# Each of the next three is a list of modules that are imported only where they are needed.
_ONLY_WITH_A_COURSE = (
    "grader.practice.from_course",
    "grader.grading.stand_in",
    "grader.grading.method_marks",
    "grader.diagnosis.reference_answers",
    "grader.diagnosis.values.explaining",
    "grader.repair.right_solutions",
    "grader.reports.student_markdown",
    "grader.api",
)
_ONLY_FOR_A_PLAIN_RUN = ("grader.runner.plain.pytest_run",)
_ONLY_IN_IPYTHON = ("grader.runner.shell_cells", "grader.runner.plain.notebook_run")
_TEMPLATES = ("base.*", "figure.*", "feedback/*")
# The requirement for each package that the engine imports.
_PACKAGES = {
    "charset_normalizer": "charset-normalizer>=3.3",
    "click": "click>=8.2",
    "jinja2": "jinja2>=3.1",
    "msgspec": "msgspec>=0.19",
    "yaml": "pyyaml>=6",
}
_NOTEBOOK_PACKAGES = {
    "ipykernel": "ipykernel",
    "IPython": "ipython>=7.34",
    "nbformat": "nbformat>=5.9",
}
_TIME_ZONES = "tzdata; sys_platform == 'win32'"


def engine_archive(rules: Rules, *, as_notebook: bool, more_entries: Iterable[str] = ()) -> bytes:
    """Return a zip of the modules that this kind of handout can run. Running it unpacks it.

    The same engine always gives the same bytes, so a second release changes nothing under git.
    """
    entries, templates, without = [*_ENTRIES, *more_entries], [*_TEMPLATES], [*_ONLY_WITH_A_COURSE]
    if as_notebook:
        entries += _NOTEBOOK_ENTRIES
        templates.append("notebook/*")
    if not rules.has_notebook_run:
        without += _ONLY_IN_IPYTHON
        without += () if rules.has_plain_run else _ONLY_FOR_A_PLAIN_RUN
    files = dict(sorted(engine_files(modules_run_by(*entries, without=without), templates).items()))
    digest = hashlib.sha256(repr(files).encode()).hexdigest()[:12]
    files["__main__.py"] = render("handout/unpack_engine.py.j2", digest=digest).encode()
    # A project's own .gitignore may not cover the folder that this is unpacked into.
    files[".gitignore"] = b"*\n"
    with io.BytesIO() as content:
        with zipfile.ZipFile(content, "w") as archive:
            for name, source in files.items():
                archive.writestr(zipfile.ZipInfo(name), source, zipfile.ZIP_DEFLATED)
        return content.getvalue()


def requirements_of(versions: Mapping[str, str], *, as_notebook: bool) -> list[str]:
    """Return the lines of a handout's requirements.txt, with these versions pinned."""
    pins = [f"{name}=={version}" for name, version in versions.items() if name != PYTHON]
    for_notebooks = _NOTEBOOK_PACKAGES.values() if as_notebook else ()
    return [*pins, *_PACKAGES.values(), *for_notebooks, _TIME_ZONES]


def packages_to_start(versions: Mapping[str, str]) -> list[str]:
    """Return the packages without which `check.py` cannot start, by their names in an import."""
    return [*_PACKAGES, *(name for name in ("numpy", "pandas", "pytest") if name in versions)]
