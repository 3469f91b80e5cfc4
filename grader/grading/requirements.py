"""Say what to install when an assignment needs a library that is not here."""

import ast
import importlib.util
from collections.abc import Iterable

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
    def __init__(self, assignment: str, packages: Iterable[str]) -> None:
        names = sorted(_DISTRIBUTIONS.get(package, package) for package in packages)
        super().__init__(
            f"`{assignment}` needs what is not installed here: {', '.join(names)}",
            f"Run: python -m pip install {' '.join(names)}",
        )


def require_installed(assignment: str, modules: Iterable[str]) -> None:
    packages = {module.partition(".")[0] for module in modules}
    if missing := [package for package in packages if not importlib.util.find_spec(package)]:
        raise MissingLibraries(assignment, missing)


def always_imported(tree: ast.Module) -> set[str]:
    """The packages that a module imports at its top level, outside any `try`."""
    names = [a.name for node in tree.body if isinstance(node, ast.Import) for a in node.names]
    names += [n.module or "" for n in tree.body if isinstance(n, ast.ImportFrom) and not n.level]
    return {name.partition(".")[0] for name in names}
