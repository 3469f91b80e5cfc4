import ast

import msgspec
import pytest

from grader.model.work import Place, Span


def test_columns_count_characters_and_not_bytes():
    source = "# \x0c\r\nσ = 'é' + f(\r\n    μ)\r\n"
    call = ast.parse(source).body[0].value.right
    span = Span.of_node(call, source)
    assert span == Span(2, 10, 3, 6)
    assert span.text(source) == "f(\n    μ)"


@pytest.mark.parametrize("span", [Span(0, 0, 1, 1), Span(1, 0, 2, 1), Span(1, 0, 1, 9)])
def test_a_span_outside_the_source_has_no_text(span):
    assert span.text("x = 1\n") == ""


def test_a_place_stored_without_a_span_opens():
    stored = b'{"file":"a.py","line":1,"label":"line 1"}'
    assert msgspec.json.decode(stored, type=Place).span is None
