"""Name an assignment's catalogued mistakes, without running the file that holds them."""

import ast
from pathlib import Path


def catalogued_ids(file: Path) -> list[str]:
    ids = set()
    for node in ast.walk(ast.parse(file.read_bytes())) if file.exists() else ():
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.decorator_list:
            ids.add(node.name.strip("_").replace("_", "-"))
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("mistake"):
            given = [*node.args[1:], *(each.value for each in node.keywords if each.arg == "name")]
            ids.update(str(each.value) for each in given if isinstance(each, ast.Constant))
    return sorted(ids)
