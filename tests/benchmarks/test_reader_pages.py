"""What a fresh reader is given, and how their edits are read back."""

import json

from benchmarks.page_text import page_text
from benchmarks.reader_pages import _as_text, _with_code_of


def test_a_page_is_read_with_its_margins_and_marks_but_not_its_style():
    page = """<style>p {}</style><p id="one">Look<br>at   <code>x</code></p>
<pre id="two"><span data-n="7" class=flagged>  a <mark>+</mark><mark> b</mark>\n</span></pre>"""
    assert page_text(page) == "Look\nat `x`\n>      7    a «+ b»"
    assert page_text(page, "one") == "Look\nat `x`"


def test_an_edit_to_a_notebooks_text_reaches_its_cell():
    cells = [
        {"cell_type": "code", "source": "a = 1", "execution_count": 1},
        {"cell_type": "markdown", "source": "%% Set b.\n\nb = 2"},
        {"cell_type": "code", "source": "b = 1\n\nb", "execution_count": 2},
    ]
    edited = _as_text({"cells": cells}).replace("b = 1", "b = 2")
    read = json.loads(_with_code_of(edited, {"cells": cells}))["cells"]
    assert [cell["source"] for cell in read] == ["a = 1", "%% Set b.\n\nb = 2", "b = 2\n\nb"]
