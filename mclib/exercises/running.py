"""Calling a learner's function, and reporting on it in terms of their own code."""

import ast
import inspect
import io
import textwrap
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

_LINES_SHOWN = 3


class _Opening(io.StringIO):
    """Keeps only the beginning of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, 400 - self.tell())])
        return len(text)


@contextmanager
def brief_printing() -> Iterator[None]:
    """A leftover `print` runs in thousands of calls, and would bury the verdict."""
    printed = _Opening()
    try:
        with redirect_stdout(printed):
            yield
    finally:
        if lines := printed.getvalue().splitlines():
            more = ["(The rest is not shown.)"] if len(lines) > _LINES_SHOWN else []
            print(*lines[:_LINES_SHOWN], *more, sep="\n")


def own_line(error: BaseException, function: Any) -> str:
    """Say where the learner's code was when the error came, or nothing if it was not running."""
    home = getattr(function, "__globals__", None)
    frames = [step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is home]
    if not frames:
        return ""
    line = traceback.StackSummary.extract(frames[-1:])[0].line
    return f" at the line `{line}`" if line else f" in {frames[-1][0].f_code.co_name}"


def wrong_form(function: Any, parameters: Sequence[str]) -> str:
    """Say what the function's own text shows to be wrong."""
    if not inspect.isfunction(function):
        return ""
    own = list(inspect.signature(function).parameters)
    moved = any(a in parameters and a != b for a, b in zip(own, parameters, strict=False))
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        moved = True
    if moved:
        return f"Keep the outline's parameters, in their order: ({', '.join(parameters)})."
    try:
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))))
    except (OSError, SyntaxError):  # it has no text to read
        return ""
    loops = [node for node in nodes if isinstance(node, ast.For | ast.While)]
    if any(isinstance(line, ast.Return) for loop in loops for line in loop.body):
        return "The return is inside the loop, so the loop ends in its first turn. Indent it less."
    used = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    unused = [name for name in own[: len(parameters)] if name not in used]
    return f"It never uses {' or '.join(unused)}." if unused else ""
