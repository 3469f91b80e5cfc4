"""A student's text stays text in the log, the summary and the XML."""

import sys
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from grader.model.result import Diagnosis, Example, ExerciseResult, Note, Result
from grader.model.work import Place
from grader.reports.actions import annotations
from grader.reports.junit import junit
from grader.reports.markdown import summary
from tests.integrations.github.course import TOTALS, edit, engine, run, write
from tests.integrations.github.runner import obeyed

HOSTILE = [
    "x\n::set-output name=a::b\n  ::error::forged\r::add-mask::1 ##[error]forged %0A::notice::",
    "```\n# forged\n````\n~~~\n</pre></details><script>x</script><!--",
    "`` ` <b>x</b> `` \\`<b>x</b>` ![x](x) [x](x) | @someone",
    "`" * 301 + "\n\n<h1>forged</h1>",
    "\x00\x1b[2J\ud800\uffff]]></failure>&nbsp;",
]


def result_with(text, exercises=1):
    place = Place(f"{text}.py", 1, "line 1")
    wrong = [
        ExerciseResult(
            name=f"f{number}",
            status="failed",
            score=0,
            auto_score=0,
            max_score=1,
            diagnosis=Diagnosis("error", "exception", text, place),
            example=Example({"x": text}, "1", text, text, text, text),
        )
        for number in range(exercises)
    ]
    return Result(
        assignment="totals",
        student="s",
        status="graded",
        score=0,
        max_score=exercises,
        exercises=wrong,
        notes=[Note(text, place)],
        sources={place.file: text},
    )


def structure(markdown):
    blocks = MarkdownIt("commonmark").enable("table").parse(markdown)
    inline = [token for block in blocks for token in block.children or ()]
    return [t.type for t in (*blocks, *inline) if t.type not in ("text", "code_inline")]


@pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
def test_text_changes_the_structure_of_nothing(text):
    hostile, plain = result_with(text), result_with("plain")
    markdown = summary(hostile, "T", "")
    assert structure(markdown) == structure(summary(plain, "T", ""))
    tags = [[e.tag for e in ElementTree.fromstring(junit(r)).iter()] for r in (hostile, plain)]
    assert tags[0] == tags[1]
    log = "\n".join(annotations(hostile))
    assert [line.split()[0] for line in log.splitlines()] == ["::warning", "::error"]
    assert "##[" not in log
    for line in log.splitlines():
        properties = line.split("::")[1].split(",")
        assert [each.split("=")[0].split()[-1] for each in properties] == ["file", "line", "title"]


def test_the_summary_and_annotations_stay_within_githubs_limits():
    huge = result_with("😀<" * 5000, exercises=300)
    markdown = summary(huge, "T", "")
    assert len(markdown.encode()) < 65_536
    assert "| `f299` |" in markdown and markdown.count("```") % 2 == 0
    assert markdown.endswith("left out for length.\n")
    lines = list(annotations(huge))
    assert len(lines) == 11 and all(len(line.split("::")[2]) <= 4096 for line in lines)


def check(handout, work):
    write(handout, {"totals.py": work})
    variables = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": handout / "summary.md"}
    log = run(sys.executable, "check.py", cwd=handout, exits=1, **variables)
    names = ("summary.md", "junit.xml", "feedback.html")
    return log, *((handout / name).read_text() for name in names)


def test_what_a_student_prints_or_raises_issues_no_command(course, tmp_path):
    engine("release", "totals", "--course", course.root, "--out", tmp_path / "handout")
    noise = f"import os\ndef spread(values):\n    print({HOSTILE[0]!r})\n"
    noise += f"    os.write(1, {HOSTILE[0].encode()!r})\n    raise ValueError({HOSTILE[0]!r})\n"
    log, markdown, xml, _ = check(tmp_path / "handout", TOTALS + noise)
    assert "::set-output" in log and "::set-output" in markdown
    [command] = obeyed(log)
    assert command.startswith("::error file=totals.py,line=7,title=spread")
    assert "ValueError" in ElementTree.fromstring(xml).find(".//failure").text


@pytest.mark.parametrize("shown", [True, False])
def test_a_setting_withholds_the_expected_value_everywhere(course, tmp_path, shown):
    folder = course.exercises / "totals"
    edit(folder / "test_totals.py", "[[1, 2], [3, -1, 4], [5, 9, 2, 6]]", "[[-1000, 7765]]")
    edit(folder / "assignment.yaml", "imports:", f"show_expected: {shown}\nimports:".lower())
    engine("release", "totals", "--course", course.root, "--out", tmp_path / "handout")
    log, *files = check(tmp_path / "handout", TOTALS + "def spread(values):\n    return 1\n")
    # The log's first line holds a random token, as does the one that matches it.
    outputs = [log.replace(log.split("\n")[0].split("::")[-1], ""), *files]
    assert ["8765" in output for output in outputs] == [shown] * 4
    assert all("7765" in output for output in outputs)
