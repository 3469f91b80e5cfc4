"""Find the packages that a student needs in order to do an assignment and run its public checks."""

import ast
import re
from importlib import metadata

import msgspec

from grader.files import read_files
from grader.grading.answer_key import AnswerKey
from grader.grading.interface import imported_packages
from grader.grading.reference import Reference
from grader.grading.requirements import installed_plugins
from grader.model.versions import PYTHON, versions_for

# An import, in a doctest too; or the name in a string, or in that of a type or a function.
_MENTION = r"""(?:import|from) [\w., ]*\b{0}\b|{0}(?:\.\w|["'(])"""
_SIGNS = {
    "numpy": re.compile(_MENTION.format("numpy").encode()),
    # Other libraries make its tables on request, as scikit-learn does for `as_frame=True`.
    "pandas": re.compile(_MENTION.format("pandas").encode() + rb"|as_frame|to_dataframe"),
}
# The fixture and the helpers that give NumPy's objects to an authored check, a judge or a plot.
_ARRAY_HELPERS = re.compile(rb"\brng\b|\blike(?:_expected)?\(|@plot\b")


def pinned_versions(reference: Reference, key: AnswerKey) -> dict[str, str]:
    """Return the version of Python, and of each distribution that the handout must ask for.

    statgrade always has NumPy and pandas, so an assignment may use them without importing them.
    A needless request costs only a download, so a mere sign of either is enough.
    """
    assignment = reference.assignment
    allowed = assignment.config.imports.allow or ()
    plugins = [plugin.partition(":")[0] for plugin in installed_plugins(assignment.config.plugins)]
    versions = versions_for([*_libraries_in_sight(reference), *allowed, *plugins])
    texts = _texts_in_sight(reference, key)
    used = {name for name, sign in _SIGNS.items() if any(map(sign.search, texts))}
    used = used.union(allowed, *map(_required_by, versions.keys() - {PYTHON, *_SIGNS}))
    if "pandas" in used or _uses_array_helpers(reference):
        used.add("numpy")
    return {name: it for name, it in versions.items() if name in used or name not in _SIGNS}


def _libraries_in_sight(reference: Reference) -> set[str]:
    """Return the libraries of the solution and its checks, less those that only hidden ones use."""
    packages = {module.partition(".")[0] for module in reference.interface.imports}
    if reference.assignment.rules.has_notebook_questions:  # its handout insists on all of them
        return packages
    trees = [*reference.trees.values(), *map(ast.parse, reference.sources.values())]
    in_sight = imported_packages(node for tree in trees for node in ast.walk(tree))
    # Where any check draws, the figures of the public ones are read too.
    in_sight |= reference.public_file.imported_packages | {"matplotlib"}
    return packages - (reference.hidden_file.imported_packages - in_sight)


def _texts_in_sight(reference: Reference, key: AnswerKey) -> list[bytes]:
    """Return the solution, the handout's code, and the key's values, which name their types."""
    assignment, checks = reference.assignment, reference.public_file
    own = read_files(assignment.folder)
    return [
        *(text.encode() for text in (*reference.sources.values(), *checks.sources)),
        *(content for name, content in own.items() if name.endswith((".py", ".ipynb"))),
        *(assignment.starter_files | assignment.given_files | checks.support).values(),
        msgspec.msgpack.encode((key.exercises, key.rehearsal.cases)),
    ]


def _uses_array_helpers(reference: Reference) -> bool:
    """Tell whether the public checks, the judges or the plots get NumPy's objects from the kit."""
    assignment = reference.assignment
    texts = [text.encode() for text in reference.public_file.sources]
    files = (assignment.folder / name for name in ("judges.py", "plots.py"))
    texts += [file.read_bytes() for file in files if file.is_file()]
    return assignment.rules.has_authored_checks and any(map(_ARRAY_HELPERS.search, texts))


def _required_by(distribution: str) -> set[str]:
    """Return the distributions that one always needs."""
    needs = metadata.requires(distribution) or ()
    return {re.split(r"[^\w.-]", need)[0] for need in needs if "extra ==" not in need}
