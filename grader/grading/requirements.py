"""Say what to install when an assignment needs a library that is not here."""

import ast
import importlib.util
from collections.abc import Iterable
from functools import cache
from importlib import metadata

from grader.errors import UserError

# Those that are installed under another name than they are imported by.
_DISTRIBUTIONS = {
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "PIL": "pillow",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}


class MissingLibraries(UserError):
    """An assignment needs packages that are not installed."""

    def __init__(self, assignment: str, packages: Iterable[str]) -> None:
        self.packages = sorted(packages)
        names = self.names = sorted(_DISTRIBUTIONS.get(name, name) for name in self.packages)
        super().__init__(
            f"`{assignment}` needs what is not installed here: {', '.join(names)}",
            f"Run: python -m pip install {' '.join(names)}",
        )


def require_installed(assignment: str, modules: Iterable[str]) -> None:
    """Raise MissingLibraries unless the package of each of these modules is installed."""
    packages = {module.partition(".")[0] for module in modules}
    if missing := [package for package in packages if not importlib.util.find_spec(package)]:
        raise MissingLibraries(assignment, missing)


def always_imported(tree: ast.Module) -> set[str]:
    """Return the packages that a module imports at its top level, outside any `try`."""
    names = [a.name for node in tree.body if isinstance(node, ast.Import) for a in node.names]
    names += [n.module or "" for n in tree.body if isinstance(n, ast.ImportFrom) and not n.level]
    return {name.partition(".")[0] for name in names}


@cache
def pytest_plugins() -> dict[str, str]:
    """Return each installed pytest plugin as `module` or `module:object`, by its name."""
    return {entry.name: entry.value for entry in metadata.entry_points(group="pytest11")}


def installed_plugins(names: Iterable[str]) -> list[str]:
    """Return where these pytest plugins are. Raises UserError for one that is not installed."""
    if missing := [name for name in names if name not in pytest_plugins()]:
        raise UserError(
            f"the tests need the pytest plugin `{missing[0]}`, which is not installed here",
            "Install the package that provides it, or take it out of `plugins` in assignment.yaml.",
        )
    return [pytest_plugins()[name] for name in names]
