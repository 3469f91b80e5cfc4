"""A student's formulas and pictures are drawn, and nothing of theirs runs, links or loads."""

import base64
import io
from html.parser import HTMLParser

import pytest
from PIL import Image

from grader.collecting.cells import Cell
from grader.model.result import ExerciseResult
from grader.model.work import WrittenAnswer
from grader.reports.written_answer import answer_html


def drawn(text, *, is_markdown=True, images=(), **options):
    exercise = ExerciseResult(
        name="why",
        status="pending",
        score=None,
        auto_score=None,
        max_score=5,
        answer=text,
        answer_markdown=text if is_markdown else "",
        images=list(images),
    )
    return str(answer_html(exercise, **options))


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.attributes = set(), set()
        self.feed(page)

    def handle_starttag(self, name, attributes):
        self.names.add(name)
        self.attributes.update(attributes)


@pytest.mark.parametrize("is_markdown", [True, False])
@pytest.mark.parametrize(
    ("text", "element"),
    [
        (r"Since $$y = \frac{a}{1 + e^{-x}}$$ it flattens.", "<mfrac>"),
        (r"So $\hat\beta_1 < 0$.", "<mo>&lt;</mo>"),
        ("$$\n\\begin{aligned} a &= b \\\\ &= c \\end{aligned}\n$$", "<mtable"),
        (r"A broken $\left( x$ one.", r"<code>\left( x</code>"),
        (r"$\def\a{x}\a$", r"<code>\def\a{x}\a</code>"),
        ("At $10, $ x $ is 5$ or 6$.", "At $10, <span"),
        ("At $10, $ x $ is 5$ or 6$.", "</span> is 5$ or 6$."),
        ("It costs $5, or $10 at most.", "It costs $5, or $10 at most."),
    ],
)
def test_a_formula_is_drawn_or_else_shown_as_typed(text, element, is_markdown):
    assert element in drawn(text, is_markdown=is_markdown)


@pytest.mark.parametrize("is_markdown", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)><script>alert(1)</script>",
        r"$\text{</mtext></math><img src=x onerror=alert(1)>}$",
        r"$\text{&lt;img src=x&gt;} \operatorname{<a>}$",
        r'$\href{javascript:alert(1)}{x} \style{position:fixed}{y} \class{bad}{z} \text{" id="}$',
        "[a](javascript:alert(1)) <https://example.invalid> ![<a>](https://example.invalid/a.png)",
        "```bad\n<a>\n```",
    ],
)
def test_nothing_runs_links_or_loads(text, is_markdown):
    tags = Tags(drawn(text, is_markdown=is_markdown))
    assert {name for name in tags.names if name[0] != "m"} <= {"div", "p", "span", "pre", "code"}
    assert {name for name, _ in tags.attributes} <= {"class", "title", "display"}
    assert ("class", "bad") not in tags.attributes


def test_only_a_notebooks_prose_is_markdown():
    prose = "It is **small**.\n\nSo it fits."
    answer = WrittenAnswer(prose, "It is **small**.\n\n# ```\n\ny = 2*x*z\n\nSo it fits.")
    page = drawn(answer.markdown)
    assert "<strong>small</strong>" in page and "<pre># ```\n\ny = 2*x*z\n</pre>" in page
    assert "<p>So it fits.</p>" in page
    assert "2*x*z" in drawn("2*x*z", is_markdown=False)
    assert "**a** $x$" in drawn("**a** $x$", as_typed=True)


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "webp"])
def test_an_attached_or_pasted_picture_is_shown(kind):
    Image.new("RGB", (2, 2)).save(file := io.BytesIO(), kind)
    picture = base64.b64encode(file.getvalue()).decode()
    attached = Cell(
        "markdown", "![sketch](attachment:s)", attachments={"s": {f"image/{kind}": picture}}
    )
    pasted = Cell("markdown", f"![sketch](data:image/{kind};base64,{picture})")
    assert attached.images == pasted.images == [picture]
    page = drawn(attached.source, images=attached.images)
    assert f'<img src="data:image/{kind};base64,{picture}"' in page and "not shown" not in page


def test_a_picture_that_is_missing_is_said_to_be():
    assert "A picture is not shown" in drawn("![sketch](sketch.jpg)")
