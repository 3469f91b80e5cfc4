"""Files as editors save them, and files that are broken in one place."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.source.statements import bound_by, split
from tests.support import LDA, exercise, line_at, lost

ACCENTED = "# Zażółć ”gęślą”\n" + LDA
SAVED = {
    "BOM": ACCENTED.encode("utf-8-sig"),
    "CRLF": LDA.replace("\n", "\r\n").encode(),
    "CR": LDA.replace("\n", "\r").encode(),
    "tabs": LDA.replace("    ", "\t").encode(),
    "declared encoding": ("# -*- coding: cp1250 -*-\n" + ACCENTED).encode("cp1250"),
    "Windows-1252": ("# José\r\n" + LDA).encode("cp1252"),
    "UTF-16": ACCENTED.replace("\n", "\r\n").encode("utf-16"),
    "an unknown declared encoding": ("# coding: klingon\n" + LDA).encode(),
    "no final newline": LDA.rstrip().encode(),
    "form feeds": LDA.replace("\n\n\n", "\n\f\n").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_the_same_score_however_it_was_saved(lda, how):
    result = lda.whole(SAVED[how])
    assert (result.score, result.notes) == (100, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\3\4\0\0\x81\xff\0" * 9, "Save it as UTF-8"),
        (b"#" * 300_000, "limit of 256 KB"),
    ],
    ids=range(2),
)
def test_an_unreadable_file_is_told_why(lda, content, cause):
    result = lda.whole(content)
    assert (result.status, result.score) == ("unreadable", 0)
    assert cause in result.notes[0].message


RIGHT = "    joint = densities * priors\n"
BREAKS = {
    "open bracket": (RIGHT, "    joint = (densities * priors\n"),
    "open string": (RIGHT, "    joint = 'densities\n"),
    "open docstring": (RIGHT, '    """note\n' + RIGHT),
    "indentation": (RIGHT, "  " + RIGHT),
    "mixed tabs": (RIGHT, "\tjoint = densities * priors\n"),
    "Python 2": (RIGHT, RIGHT + "    print joint\n"),
    "curly quotes": (RIGHT, RIGHT + "    print(“hi”)\n"),
    "NUL": (RIGHT, RIGHT + "    \0\n"),
    "break outside a loop": (RIGHT, RIGHT + "    break\n"),
    "too deep": (RIGHT, "    joint = " + "-" * 20_000 + "1\n"),
    "slipped def": ("def bayes_posterior", " def bayes_posterior"),
    "def as deep as its body": ("def bayes_posterior", "    def bayes_posterior"),
    "bad signature": ("def bayes_posterior(densities: np.ndarray,", "def bayes_posterior(,"),
}


@pytest.mark.parametrize("how", BREAKS)
def test_a_syntax_error_costs_its_own_exercise(lda, how):
    result = lda.whole(LDA.replace(*BREAKS[how]))
    assert (lost(result), result.score) == ({"bayes_posterior"}, 90)
    diagnosis = exercise(result, "bayes_posterior").diagnosis
    assert diagnosis.id == "syntax-error"
    assert LDA[: LDA.index("def bayes_posterior")].count("\n") < diagnosis.place.line
    assert diagnosis.place.line < LDA[: LDA.index("def discriminant_scores")].count("\n")


def test_code_that_is_commented_out_in_a_string_stays_out(lda):
    old = '"""\ndef posterior(scores):\n    return 0\n"""\nGRID = [\n1,\n2,\n]\n'
    result = lda.whole(f"{LDA}{old}oops(\n")
    assert result.score == 100
    assert [line_at(result, note.place) for note in result.notes] == ["oops("]


def test_a_failed_import_spares_those_beside_it_and_is_blamed_by_its_users(lda):
    source = LDA.replace(
        "import numpy as np", "import seaborn, numpy as np\nfrom scipy.stats import norm"
    )
    result = lda.whole(source + "def normal_density(x, m, v):\n    return norm.pdf(x, m, v**0.5)\n")
    diagnosis = exercise(result, "normal_density").diagnosis
    assert (lost(result), diagnosis.id) == ({"normal_density"}, "forbidden-import")
    assert line_at(result, diagnosis.place) == "from scipy.stats import norm"


def test_helper_modules_and_data_files_are_there(lda):
    files = {
        "lda.py": "from helpers import *\nassert open('mine.csv').read() == 'a'\n",
        "helpers.py": LDA + "def broken(:\n",
        "mine.csv": "a",
        "numpy.py": "raise SystemExit",
    }
    result = lda.files(files)
    assert result.score == 100
    assert [note.place.file for note in result.notes] == ["helpers.py"]


FUNCTIONS = [f"def f{n}(x):\n    '''Doc.'''\n    return x + {n}\n" for n in range(4)]
FRAGMENTS = st.lists(
    st.sampled_from([*"()[]{}'\"\\:#\t \0@=,é", "if x", "else", "lambda", "return", "1"]),
    max_size=8,
).map("".join)


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.integers(0, 3), FRAGMENTS)
def test_damage_inside_one_function_leaves_the_others(victim, junk):
    damaged = [
        text.replace("    return", f"    y = {junk}\n    return") if n == victim else text
        for n, text in enumerate(FUNCTIONS)
    ]
    compiled = {
        name for each in split("\n".join(damaged), "m.py") if each.code for name in each.names
    }
    assert compiled >= {f"f{n}" for n in range(4) if n != victim}


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(FRAGMENTS | st.sampled_from(FUNCTIONS) | st.text(max_size=5), max_size=10))
def test_any_text_splits_into_ordered_statements(pieces):
    source = "\n".join(pieces).replace("\r", "\n")
    statements = split(source, "m.py")
    lines = [each.line for each in statements]
    assert lines == sorted(lines)
    assert all(bool(each.code) != bool(each.failure) for each in statements)


@pytest.mark.parametrize(
    "source",
    [
        'TEXT = """\ndef hidden():\n    pass\n"""\ndef f(x):\n    return x\n',
        "import functools\n@functools.cache\ndef f(x):\n    return x\n",
        '\ndef f(x):\n    """Text\nat the margin."""\n    return x\n\n\ndef g(x): return x\nY = 1',
        "\ndef f(x):\n    x\n# aside\n\n    return x\n    # last\n\ndef g(\n    x,\n):\n    pass\n",
        "\ndef f(x):\n    return x + \\\n1\ndef g(x, y=2):\n    return y\n",
        '"""One \\""" "two"\nimport os\n"""\nimport re\nimport os.path\nimport os.path as p\n',
        '"""Text."""\n"""More."""\nif X: \\\nimport re\nimport sys; Y = 1\n',
        "".join(f"\nimport m{n}\ndef f{n}(x):\n    return x\n" for n in range(150)),
        LDA,
    ],
    ids=[
        *("in a string", "decorated", "margin", "comments", "continued", "imports"),
        *("continued import", "long", "lda"),
    ],
)
def test_statements_are_pythons_own_however_the_file_is_cut(source):
    def described(node):
        return node.lineno, node.end_lineno, ast.dump(node, include_attributes=True)

    statements = split(source, "work.py")
    assert [(it.line, it.last_line, described(it.node)[2]) for it in statements] == [
        *map(described, ast.parse(source).body)
    ]
    assert [it.names for it in statements] == [*map(bound_by, ast.parse(source).body)]
