"""Release, answer, check, hand in and grade, in a real kernel."""

import json
import sys
import threading
import zipfile
from contextlib import contextmanager

import nbformat
import pytest
from jupyter_client import KernelManager

from tests.notebooks.making import PRICES, RIGHT, answered, course_with
from tests.support import ROOT, run, statgrade


class Kernel:
    def __init__(self, manager, client):
        self.manager, self._client = manager, client

    def __call__(self, code, kind="text/plain"):
        """What a cell shows."""
        shown = []

        def keep(message):
            content = message["content"]
            shown.append(content.get("text") or content.get("data", {}).get(kind, ""))
            shown.append(content.get("ename", ""))

        self._client.execute_interactive(code, output_hook=keep, timeout=120)
        return "".join(shown)


@contextmanager
def kernel_in(folder):
    manager = KernelManager()
    manager.start_kernel(cwd=folder)
    client = manager.client()
    client.start_channels()
    try:
        client.wait_for_ready(120)
        yield Kernel(manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


@pytest.mark.slow
def test_a_source_notebook_from_release_to_grade(tmp_path):
    course = course_with(tmp_path / "course", "prices", PRICES)
    handout, options = tmp_path / "class/ann", ("--course", course.root)
    assert statgrade("release", "prices", "--out", handout, *options).returncode == 0
    own = [f for f in handout.rglob("*") if f.is_file() and f.suffix != ".pyz"]
    for secret in (
        b"SECRET",
        b"6.3125",
        b"11.25",
        b".mean()",
        b"scatter",
        b"\x40\x19\x40\0\0\0\0\0",
    ):
        assert [file.name for file in own if secret in file.read_bytes()] == []

    notebook = answered(handout / "prices.ipynb", RIGHT | {"width": "width = top - 2"})
    with kernel_in(handout) as kernel:
        kernel("top = 13.25")  # in a cell that is then deleted
        shown = {c.id: kernel(c.source) for c in notebook.cells[:-1] if c.cell_type == "code"}
        for name in ("first", "centred", "second", "width", "fig"):
            assert f"form only   {name}" in shown[name]
        assert "passes      spread" in shown["spread"]
        nbformat.write(notebook, handout / "prices.ipynb")
        saved = " ".join(kernel("check_saved()").split())
        assert "`width` does not pass in the saved file, but did" in saved
        assert "The kernel's `top` comes from the cell that you ran as [1]" in saved

        kernel(RIGHT["first"])
        assert "cells were run out of order" in " ".join(kernel("check_saved()").split())

    nbformat.write(answered(handout / "prices.ipynb", RIGHT), handout / "prices.ipynb")
    statgrade("grade", "prices", tmp_path / "class", "--out", tmp_path / "results", *options)
    [file] = (tmp_path / "results").rglob("result.json")
    result = json.loads(file.read_text())
    assert (result["score"], result["status"], result["notes"]) == (8, "pending", [])


@pytest.fixture(scope="module")
def lda_zip(tmp_path_factory):
    file = tmp_path_factory.mktemp("upload") / "lda.zip"
    assert statgrade("release", "lda", "--notebook", "--out", file, cwd=ROOT).returncode == 0
    return file


BIASED = """
def pooled_variance(x, y):
    x, y = np.asarray(x), np.asarray(y)
    return sum(((x[y == k] - x[y == k].mean()) ** 2).sum() for k in np.unique(y)) / len(y)
"""


def test_checks_in_a_kernel_that_has_only_the_zip_file(lda_zip):
    notebook = nbformat.reads(zipfile.ZipFile(lda_zip).read("lda/lda.ipynb"), 4)
    with kernel_in(lda_zip.parent) as kernel:
        for cell in [cell for cell in notebook.cells if cell.cell_type == "code"][:2]:
            assert "Error" not in kernel(cell.source)
        assert str(lda_zip.parent) in kernel("import grader; grader.__file__")
        kernel(BIASED)
        html = kernel("check('pooled_variance')", "text/html")
        assert "You divided" in html
        assert "Expected" in html
        assert "Hint 1" in html

        kernel("import time\nkept = [1]\ndef class_priors(y):\n    time.sleep(30)")
        interrupt = threading.Timer(1, kernel.manager.interrupt_kernel)
        interrupt.start()
        assert "The check was stopped" in kernel("check('class_priors')")
        interrupt.join()
        kernel("def class_priors(y):\n    return np.unique(y, return_counts=True)[1] / len(y)")
        assert "passes      class_priors" in kernel("check('class_priors')")
        assert kernel("kept") == "[1]"


def test_check_py_reads_the_notebook(lda_zip, tmp_path):
    zipfile.ZipFile(lda_zip).extractall(tmp_path)
    file = tmp_path / "lda/lda.ipynb"
    notebook = answered(
        file, {"pooled_variance": BIASED.replace("len(y)", "(len(y) - len(set(y)))")}
    )
    file.unlink()
    nbformat.write(notebook, file.with_name("Copy of lda.ipynb"))
    done = run([sys.executable, "check.py", "pooled_variance"], cwd=file.parent)
    assert done.returncode == 0
    assert "`Copy of lda.ipynb` was used" in done.stdout
