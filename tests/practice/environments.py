"""A student's Python, which has only what a handout asks for, and cannot fork, as on Windows."""

import importlib.metadata
import sysconfig
import venv
from pathlib import Path

from packaging.requirements import Requirement

from tests.support import run

NO_FORK = "import os\ndel os.fork\n"


def with_dependencies(lines):
    for need in map(Requirement, lines):
        if not need.marker or need.marker.evaluate({"extra": ""}):
            distribution = importlib.metadata.distribution(need.name)
            yield distribution
            yield from with_dependencies(distribution.requires or [])


def python_for(handout, root):
    """Make an environment in `root`, of links to this one's packages, and return its Python."""
    venv.create(root, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": str(root)}))
    lines = (handout / "requirements.txt").read_text().splitlines()
    for distribution in with_dependencies(line for line in lines if not line.startswith("#")):
        for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(distribution.locate_file(top))
    (packages / "sitecustomize.py").write_text(NO_FORK)
    assert run([root / "bin/python", "-c", "import grader"], cwd=root).returncode == 1
    return root / "bin/python"
