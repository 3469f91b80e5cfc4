"""Print a pin at the lower bound of each dependency in pyproject.toml."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
for dependency in project["dependencies"]:
    if bound := re.match(r"([\w-]+)>=([\d.]+)", dependency):
        print(f"{bound[1]}=={bound[2]}")
