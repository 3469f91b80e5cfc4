"""A student's written answer as HTML, for their own page and for their marker's."""

from markupsafe import Markup

from grader.model.result import ExerciseResult
from grader.model.work import picture_type
from grader.reports.text import printable


def answer_html(exercise: ExerciseResult, *, as_typed: bool = False) -> Markup:
    """Return an answer's text and then its pictures, styled by `feedback/answer.css`.

    Nothing in it runs, links or loads. `as_typed` draws neither Markdown nor formulas, for a
    handout lacks the libraries that do.
    """
    text = printable(exercise.answer or "")
    if as_typed:
        body = Markup('<p class="typed">{}</p>').format(text)
    else:
        from grader.reports.student_markdown import markdown_html, plain_text_html

        markdown = printable(exercise.answer_markdown)
        body = markdown_html(markdown, len(exercise.images)) if markdown else plain_text_html(text)
    for number, image in enumerate(exercise.images, 1):
        if media_type := picture_type(image):
            picture = Markup('<img src="data:{};base64,{}" alt="Picture {} of this answer">')
            body += picture.format(media_type, image, number)
    return Markup('<div class="answer">{}</div>').format(body)
