"""Runs in the browser's Python: executes a learner's code, and hands it to `mclib.check`."""

import ast
import io
import json
import linecache
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

_FILE = "<your code>"
_MOST_PRINTED = 4_000  # characters
_ABSENT = {
    "scipy": "SciPy",
    "arviz_stats": "ArviZ",
    "matplotlib": "matplotlib",
    "pandas": "pandas",
    "ipywidgets": "ipywidgets",
}


class _NeedsNotebook(BaseException):
    """It is not an Exception, so that the judge does not report it as the learner's error."""


class _Absent:
    """Stands for a library that is not here: it can be named, but not used."""

    def __init__(self, library: str) -> None:
        self._library = library

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: object, **__: object) -> None:
        raise _NeedsNotebook(self._library)


class _Finder:
    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name in _ABSENT:
            raise _NeedsNotebook(_ABSENT[name])


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        if (room := _MOST_PRINTED - self.tell()) > 0:
            super().write(text[:room] + ("\n(The rest is not shown.)" if len(text) >= room else ""))
        return len(text)


sys.modules["scipy"] = _Absent("SciPy")  # type: ignore[assignment]
import mclib  # noqa: E402  (its modules name SciPy, and call it only when they need it)
from mclib import exercises  # noqa: E402

del sys.modules["scipy"]
sys.meta_path.insert(0, _Finder)  # type: ignore[arg-type]


def check(code: str, description: str) -> str:
    """Return what the code printed, and its error or the judge's reply, as JSON."""
    exercise, printed, result = json.loads(description), _Printed(), {}
    names = {"__name__": "__main__", "mclib": mclib, "stats": _Absent("SciPy")}
    names |= {"integrate": names["stats"], "plt": _Absent("matplotlib"), "pd": _Absent("pandas")}
    try:
        _install(exercise)
        exec(exercise["earlier"], names)
        with redirect_stdout(printed), redirect_stderr(printed):
            _run(code, names)
            reply = mclib.check(exercise["name"], eval(exercise["answer"], names))
        result = {"status": reply.status, "reply": repr(reply)}
    except _NeedsNotebook as library:
        result = {"error": f"This needs the notebook, because it uses {library}."}
    except KeyboardInterrupt as interrupt:
        result = {"error": f"It was stopped{_where(interrupt)}. Does the loop there ever end?"}
    except BaseException as error:
        result = {"error": f"It stopped{_where(error)} with {_words(error)}"}
    return json.dumps(result | {"printed": printed.getvalue()})


def _install(exercise: dict[str, Any]) -> None:
    """Answers that are numbers were worked out when the site was built, perhaps with SciPy."""
    if kind := exercise["kind"]:
        judge = getattr(exercises, kind)(**exercise["fields"])
        exercises.EXERCISES[exercise["name"]] = lambda: judge
    else:
        exec(exercise["setup"], {})


def _run(code: str, names: dict[str, Any]) -> None:
    """Run it as a notebook would a cell, showing the value of its last line."""
    linecache.cache[_FILE] = len(code), None, code.splitlines(keepends=True), _FILE
    tree = ast.parse(code, _FILE)
    last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, _FILE, "exec"), names)
    if last and not ast.unparse(last).startswith("mclib.check("):  # which is called anyway
        value = eval(compile(ast.Expression(last), _FILE, "eval"), names)
        if value is not None:
            print(repr(value))


def _where(error: BaseException) -> str:
    lines = [f.line for f in traceback.extract_tb(error.__traceback__) if f.filename == _FILE]
    if isinstance(error, SyntaxError) and error.text:
        lines.append(error.text.strip())
    return f" at the line `{lines[-1]}`" if lines else ""


def _words(error: BaseException) -> str:
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
