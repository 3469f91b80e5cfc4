"""Find the global names that code reads, in one walk of its tree."""

import ast
from collections.abc import Iterable


def globals_read_by(statements: Iterable[ast.stmt]) -> set[str]:
    """Return the globals that statements read, with the modules and names that they import."""
    imported: set[str] = set()
    read, _ = _walk_scope(statements, imported)
    return read | imported


def _walk_scope(nodes: Iterable[ast.AST], imported: set[str]) -> tuple[set[str], set[str]]:
    """Return the names that one scope reads and those that it binds, and add to `imported`.

    What an inner scope reads from outside itself counts as read by this one.
    """
    read, bound, declared_global = set[str](), set[str](), set[str]()
    pending = list(nodes)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
            continue
        children = list(ast.iter_child_nodes(node))
        match node:
            case ast.Attribute() | ast.Call() | ast.BinOp() | ast.Constant() | ast.Load():
                pass  # most nodes are these, so they are spared the tests below
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                body = [node.body] if isinstance(node, ast.Lambda) else node.body
                inner, own = _walk_scope(body, imported)
                arguments = ast.iter_child_nodes(node.args)
                own.update(argument.arg for argument in arguments if isinstance(argument, ast.arg))
                read |= inner - own
                bound.add(getattr(node, "name", "<lambda>"))
                children = list(set(children).difference(body))
            case ast.ClassDef(name=name):
                read |= _walk_scope(children, imported)[0]
                bound.add(name)
                continue
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                # Only the first iterable is evaluated outside the comprehension.
                first = node.generators[0]
                children.remove(first)
                inner, own = _walk_scope([*children, first.target, *first.ifs], imported)
                read |= inner - own
                children = [first.iter]
            case ast.AugAssign(target=ast.Name(id=name)):
                read.add(name)
            case ast.Global(names=names):
                declared_global.update(names)
            case ast.ImportFrom(module=module):
                imported.add(module or "")
            case ast.alias(name=name, asname=alias):
                imported.add(name)
                bound.add(alias or name.partition(".")[0])
            case ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar() if node.name:
                bound.add(node.name)
        pending += children
    return read, bound - declared_global
