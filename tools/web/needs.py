"""Which statements of earlier cells a piece of code needs."""

import ast
from collections.abc import Iterable

from IPython.core.inputtransformer2 import TransformerManager

Statement = tuple[str, ast.stmt]  # as it was written, and parsed


def statements(cell: str) -> list[Statement]:
    source = TransformerManager().transform_cell(cell)  # or a magic would not parse
    return [(ast.get_source_segment(source, node) or "", node) for node in ast.parse(source).body]


def free_names(code: Iterable[Statement]) -> set[str]:
    """The names that the code uses before it has given them a value."""
    free: set[str] = set()
    for _, node in reversed(list(code)):
        free = (free - _bound(node)) | _used(node)
    return free


def providing(names: set[str], earlier: list[Statement], also: Iterable[Statement] = ()) -> str:
    """Return the earlier statements that give these names their values, and any in `also`."""
    kept: list[Statement] = []
    for statement in reversed(earlier):
        node = statement[1]
        if statement in also or names & (_bound(node) | _changed(node)):
            kept.insert(0, statement)
            names = (names - _bound(node)) | _used(node)
    return "\n".join(f"\n{text}\n" if "\n" in text else text for text, _ in kept).strip()


def _bound(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    inner = [n.target for n in ast.walk(node) if isinstance(n, ast.comprehension)]
    return _names([node], ast.Store) - _names(inner, ast.Store)


def _used(node: ast.stmt) -> set[str]:
    own = {n.arg for n in ast.walk(node) if isinstance(n, ast.arg)}
    if isinstance(node, ast.FunctionDef):
        own |= _names([node], ast.Store)
    loops = [n.target for n in ast.walk(node) if isinstance(n, ast.For | ast.comprehension)]
    grown = [n.target for n in ast.walk(node) if isinstance(n, ast.AugAssign)]
    return (_names([node], ast.Load) | _names(grown, ast.Store)) - own - _names(loops, ast.Store)


def _changed(node: ast.stmt) -> set[str]:
    """The names whose values a statement alters, as in x[0] = 1 or x.append(1)."""
    if isinstance(node, ast.FunctionDef):
        return set()
    parts = (n for n in ast.walk(node) if isinstance(n, ast.Subscript | ast.Attribute))
    altered = (
        n for n in parts if isinstance(n.ctx, ast.Store) or getattr(n, "attr", "") == "append"
    )
    return _names([n.value for n in altered], ast.Load)


def _names(nodes: Iterable[ast.AST], use: type) -> set[str]:
    found = (n for node in nodes for n in ast.walk(node) if isinstance(n, ast.Name))
    return {n.id for n in found if isinstance(n.ctx, use)}
