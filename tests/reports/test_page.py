"""The feedback page, in a real browser."""

import pytest
from msgspec.structs import replace

from grader.model.adjustments import Adjustments, CommentOnLine, Decision
from grader.paths import TEMPLATES
from grader.reports.highlight import highlight
from tests.support import COURSE, examining

COPY_SCRIPT = (TEMPLATES / "feedback" / "copy.js").read_text(encoding="utf-8")
MARKUP = "</pre><script>document.title = 'run'</script><img src=x>\x1b[2J"
WRONG = f"""
# {MARKUP}
import seaborn
def normal_density(x, mean, variance):
    print({MARKUP!r})
    return np.exp(-((x - mean) ** 2) / variance) / np.sqrt(2 * np.pi * variance)
def posterior(scores):
    raise ValueError({MARKUP!r})
def class_variances(x, y):
    return {MARKUP!r}
"""


@pytest.fixture(scope="module")
def graded(lda):
    return lda(WRONG)


@pytest.fixture(scope="module")
def address(lda, graded, tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "feedback.html"
    file.write_text(lda.page(graded), encoding="utf-8")
    return file.as_uri()


def test_score_then_failures_then_code(page, address):
    page.goto(address)
    assert page.inner_text("#score").split() == ["75", "/", "100"]
    order = page.eval_on_selector_all(".exercise", "all => all.map(each => each.id)")
    assert order[:4] == ["class_variances", "normal_density", "posterior", "class_priors"]
    card = page.locator("#normal_density")
    expected, actual = (
        card.locator(f"pre.{side}").bounding_box() for side in ("expected", "actual")
    )
    assert expected["y"] == actual["y"]
    assert card.locator("math mfrac").first.bounding_box()["height"] > 25
    assert card.locator("svg path.yours").count() == card.locator("svg path.expected").count() == 3
    assert page.inner_text(".note .keyword") == "import"
    assert "cost you nothing" in page.inner_text(".note")
    assert page.locator(".note").bounding_box()["y"] > card.bounding_box()["y"]
    assert page.inner_text(".note code") == "seaborn"


def test_a_diagnosis_links_to_its_line(page, address):
    page.goto(address)
    page.click("#posterior .diagnosis a")
    assert "raise ValueError" in page.inner_text(":target")


def test_the_button_copies_the_snippet(page, address):
    page.goto(address)
    card = page.locator("#normal_density")
    card.get_by_text("Try it yourself").click()
    card.get_by_role("button", name="Copy").click()
    assert card.locator(".copy").inner_text() == "Copied"
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.press("textarea", "Control+V")
    assert page.input_value("textarea") == card.locator(".snippet").text_content()


def test_comments_stand_beside_what_they_are_about(lda, graded, page):
    on_line = CommentOnLine("lda.py", 3, "On a line.")
    decisions = (
        Decision("posterior", comment="On an answer."),
        Decision(comment="lda.py, line 3: On a line.", on_line=on_line),
    )
    page.set_content(lda.page(replace(graded, adjustments=Adjustments(decisions=decisions))))
    assert page.inner_text("#posterior .said") == "On an answer."
    assert "On a line." in page.inner_text("[id='lda.py-3'] + .from-instructor")
    assert page.locator("#decisions a").all_inner_texts() == ["posterior", "line 3"]
    assert "Overall" not in page.inner_text("#decisions")


def test_student_text_stays_text(page, address):
    page.goto(address)
    assert page.locator("img").count() == 0
    assert page.locator("script").all_text_contents() == [COPY_SCRIPT]
    assert page.inner_text("body").count("<script>") >= 4
    assert "\x1b" not in page.content()


def test_phone_dark_mode_and_print(page, address):
    def brightness():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").partition(",")[0])

    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(color_scheme="dark")
    assert brightness() < 50
    page.emulate_media(media="print")
    assert brightness() == 255


def test_highlighting_keeps_every_line_whole():
    lines = highlight('x = """a\n<b>""" # if\nif "\\"": 1\n')
    assert lines == [
        'x = <span class="string">"""a</span>',
        '<span class="string">&lt;b&gt;"""</span> <span class="comment"># if</span>',
        '<span class="keyword">if</span> <span class="string">"\\""</span>: '
        '<span class="digits">1</span>',
    ]


@pytest.mark.parametrize("string", ['"a\\\nif"', '"""a\\"""\nif"""', "'a\\\\'"])
def test_a_backslash_takes_the_next_character_with_it(string):
    marked = [f'<span class="string">{line}</span>' for line in string.split("\n")]
    assert "\n".join(highlight(f"{string} + x")) == "\n".join(marked) + " + x"


@pytest.mark.parametrize(
    ("assignment", "code", "drawn"),
    [
        ("metrics", "def confusion_matrix(a, b):\n    return [[1, 2], [3, 4]]\n", "cell differs"),
        ("metrics", "def roc_curve(y, s):\n    return [0, 0.5, 1], [0, 0.1, 1]\n", "line yours"),
        (
            "multivariate",
            "def lda_posterior(X, y, N):\n    return qda_posterior(X, y, N)\n",
            "region differs",
        ),
    ],
)
def test_each_kind_of_picture_shows_the_difference(assignment, code, drawn):
    with examining(COURSE, assignment) as grader:
        assert drawn in grader.page(grader(code)).partition("</style>")[2]


def test_a_picture_is_drawn_before_the_later_functions_are_written(lda):
    result = lda(WRONG + "def decision_boundary(m, v, p):\n    raise NotImplementedError\n")
    assert lda.page(result).count('class="line yours') == 2
