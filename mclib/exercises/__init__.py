"""Answer checks for the notebooks' exercises, and for an instructor's own."""

from mclib.exercises import extras, lesson32, lesson33
from mclib.exercises.feedback import Feedback
from mclib.exercises.functions import Function
from mclib.exercises.judge import Between, Exercise, Letters, Numbers

__all__ = ["Between", "Feedback", "Function", "Letters", "Numbers", "add", "check"]

_COURSE = lesson32.EXERCISES | lesson33.EXERCISES | extras.EXERCISES
EXERCISES = dict(_COURSE)  # each is made when it is needed, since some take a while


def add(name: str, exercise: Exercise) -> None:
    """Make an exercise of your own known to `check`."""
    if (name := name.strip().lower()) in _COURSE:
        raise ValueError(f"{name!r} is one of the course's own exercises. Choose another name.")
    EXERCISES[name] = lambda: exercise


def check(name: str, answer: object = None) -> Feedback:
    """Say whether `answer` is right for the exercise called `name`, and if not, why not."""
    name = str(name).strip().lower()
    if name not in EXERCISES:
        return Feedback(
            "not marked",
            f"There is no exercise {name!r}. If the name is as the notebook gave it, the question "
            "may have changed. To get the newer notebook, rename this one, stop JupyterLab and "
            "start it again with: python -m mclib my-course",
        )
    if _is_blank(answer):
        return Feedback.untried()
    return EXERCISES[name]().judge(answer)


def _is_blank(answer: object) -> bool:
    if isinstance(answer, list | tuple):
        return all(part is ... for part in answer)
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip(". "))
