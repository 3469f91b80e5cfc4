import pytest

from grader.authoring.verify import verify
from grader.errors import UserError
from tests.support import COURSE, append, edit, slow_unless, small_course, statgrade


@pytest.mark.parametrize("name", slow_unless(COURSE.names, ["lda", "estimators"]))
def test_the_bundled_course_is_sound(name):
    # Further seeds triple the time, so only `make verify` tries them on every assignment.
    seeds = "2" if name == "lda" else "0"
    done = statgrade("verify", name, "--course", COURSE.root, "--seeds", seeds)
    assert done.returncode == 0, done.stdout
    assert [line[:24] for line in done.stderr.splitlines()] == ["Using the bundled course"]
    assert done.stdout.count("  ok ") >= 7


def failures(course):
    proofs = verify(course, course.assignment("seqs"))
    return {proof.claim: "\n".join(proof.objections) for proof in proofs if proof.objections}


def fails_the_reference(course):
    append(
        course.hidden_checks("seqs"),
        "def test_spread_x(student):\n    assert student.spread([1]) == 1\n",
    )


def pays_the_stub(course):
    check = "def test_spread_x(student):\n    assert callable(student.spread)\n"
    append(course.hidden_checks("seqs"), check)


def demands_a_list(course):
    check = "def test_running_total_x(student):\n    assert student.running_total([1]).pop()\n"
    append(course.hidden_checks("seqs"), check)


def misses_a_mistake(course):
    edit(
        course.hidden_checks("seqs"),
        "rng.normal(centre, 5, 9).tolist()",
        "sorted(rng.normal(centre, 5, 9).tolist())",
    )


def misses_a_mutant(course):
    edit(
        course.hidden_checks("seqs"),
        "rng.normal(centre, 5, 9).tolist()",
        "[3, 0, rng.uniform(4, 9), 1]",
    )


def depends_on_luck(course):
    """The check passes only on the first generator that it meets: that of the course's seed."""
    check = """
def test_spread_x(student, rng):
    from pathlib import Path
    first, draw = Path(__file__).with_name("first-draw"), str(rng.random())
    first.exists() or first.write_text(draw)
    assert student.spread([0, 1]) == (draw == first.read_text())
"""
    append(course.hidden_checks("seqs"), check)


def leaks_under_other_names(course):
    append(
        course.assignment("seqs").statement, "\n    return [sum(v[:i+1]) for i in range(len(v))]\n"
    )


def leaks_the_seed(course):
    (course.exercises / "notes.txt").write_text(course.seed)


def links_to_the_solution(course):
    (course.exercises / "seqs/extra.txt").symlink_to(course.solution("seqs"))


def drifts(course):
    edit(course.solution("seqs"), "There is at least one value.", "")


@pytest.mark.parametrize(
    ("sabotage", "claim", "objection"),
    [
        (fails_the_reference, "the reference gets full marks", "fails on the reference"),
        (pays_the_stub, "the stub none", "The stub earns marks for `spread`"),
        (demands_a_list, "other solutions", "arrays.py fails a check of `running_total`"),
        (misses_a_mistake, "catalogued mistake", "spread/last-minus-first gets full marks"),
        (misses_a_mutant, "mutants", "- return max(values) - min(values)\n+ return max(values)\n"),
        (depends_on_luck, "other seeds", "With other seed 1"),
        (
            leaks_under_other_names,
            "gives a solution away",
            "statement.md holds the code of `running_total`",
        ),
        (leaks_the_seed, "gives a solution away", "seed"),
        (links_to_the_solution, "gives a solution away", "extra.txt"),
        (drifts, "the stub is", "statgrade stubs seqs"),
    ],
)
def test_a_broken_assignment_fails(tmp_path, sabotage, claim, objection):
    course = small_course(tmp_path)
    sabotage(course)
    [(failed, objections)] = failures(course).items()
    assert claim in failed
    assert objection in objections


def test_too_few_or_copied_solutions_get_advice_and_pass(tmp_path):
    course = small_course(tmp_path)
    first, second = course.alternatives("seqs")
    first.unlink()
    second.write_text(course.solution("seqs").read_text())
    done = statgrade("verify", "--seeds", "0", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert "Advice: Two other solutions" in done.stdout
    assert "mostly a copy of seqs.py" in done.stdout


def test_an_equivalent_mutant_needs_a_reason(tmp_path):
    course = small_course(tmp_path)
    edit(
        course.solution("seqs"),
        "return max(values) - min(values)",
        "return abs(max(values) - min(values))",
    )
    assert statgrade("verify", cwd=tmp_path).returncode == 1
    course.equivalents("seqs").parent.mkdir()
    course.equivalents("seqs").write_text(
        "format: 1\nequivalent:\n- function: spread\n"
        "  mutant: return abs(min(values) - max(values))\n  reason: ''\n"
    )
    assert statgrade("verify", cwd=tmp_path).returncode == 2
    edit(course.equivalents("seqs"), "''", "The sign is dropped.")
    assert failures(course) == {}


@pytest.mark.parametrize("content", [b"def broken(:\n", b"# caf\xe9\n"])
@pytest.mark.parametrize("name", ["seqs.py", "checks/test_seqs.py", "alternatives/seqs/loops.py"])
def test_an_authors_unreadable_file_is_named(tmp_path, name, content):
    course = small_course(tmp_path)
    (course.reference / name).write_bytes(content)
    with pytest.raises(UserError, match=name):
        failures(course)
