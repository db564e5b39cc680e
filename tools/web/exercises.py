"""An exercise on a web page: a code box that `exercises.js` brings to life."""

import ast
import json
import re
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from tools.web.needs import Statement, free_names, providing, statements

SOLUTION = re.compile(
    r"<summary>\s*Solution\s*</summary>(?:(?!</details>).)*?```python\n(.*?)```", re.DOTALL
)


class Question(NamedTuple):
    name: str
    outline: str
    answer: str  # the expression that is checked


def question_in(cell: str) -> Question | None:
    """A cell is an exercise if it leaves three dots to fill in, and ends with a check."""
    match statements(cell):
        case [*outline, (text, ast.Expr(ast.Call(called, [ast.Constant(str(name)), answer])))]:
            if ast.unparse(called).rpartition(".")[2] == "check" and "..." in cell:
                if isinstance(answer, ast.Name) and outline:
                    return Question(name, cell.rpartition(text)[0].rstrip(), answer.id)
                before = cell.rpartition(text)[0]
                return Question(name, f"{before}answer = {ast.unparse(answer)}", "answer")
    return None


def box(
    question: Question,
    judge: dict[str, Any],
    earlier: list[Statement],
    prose: tuple[str, str],
    notebook: Path,
    is_checkable: bool,
) -> str:
    """Return the HTML. `prose` is the question's text, and that of the whole notebook."""
    solutions = [statements(code) for code in SOLUTION.findall(prose[1])]
    own = [code for code in solutions if any(question.name in _strings(n) for _, n in code)]
    # The question may mention something that only another solution on the page uses.
    mentioned = set(re.findall(r"\w+", " ".join(re.findall(r"`(.+?)`", prose[0]))))
    needed = set().union(*map(free_names, solutions)) & mentioned
    needed |= {"np"}.union(*(free_names(code[:-1]) for code in own))
    needed |= free_names(statements(question.outline))
    prelude = providing(needed, earlier)

    adding = [s for s in earlier if question.name in _strings(s[1]) or _is_local(s[1], notebook)]
    description = judge | {
        "name": question.name.strip().lower(),
        "answer": question.answer,
        "earlier": prelude,
        "setup": providing(set(), earlier, adding),
    }
    code = f"{prelude}\n\n{question.outline}".strip()
    needs = "JavaScript, or" if is_checkable else "a site that was built with npm, or"
    return (
        f'<div class="exercise" id="exercise-{re.sub(r"[^a-z0-9]", "-", description["name"])}" '
        f'data-name="{escape(description["name"])}" '
        f'data-exercise="{escape(json.dumps(description))}"'
        f"{' data-checkable' if is_checkable else ''}>"
        f'<textarea aria-label="Your code for exercise {escape(question.name)}" readonly '
        f'rows="{len(code.splitlines())}" spellcheck="false" autocapitalize="off" '
        f'autocorrect="off" autocomplete="off">{escape(code)}</textarea>'
        f'<p class="needs">Checking needs {needs} <a href="_sources/{quote(notebook.name)}">the '
        'notebook</a> and <a href="install.html">its helper</a>.</p></div>'
    )


def _strings(node: ast.AST) -> list[object]:
    return [n.value for n in ast.walk(node) if isinstance(n, ast.Constant)]


def _is_local(node: ast.stmt, notebook: Path) -> bool:
    """Say whether a statement imports a file that lies beside the notebook."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return False
    modules = (
        [node.module or ""] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
    )
    tops = (module.partition(".")[0] for module in modules)
    return any((notebook.parent / name).exists() for top in tops for name in (top, f"{top}.py"))
