"""Answer checks for the notebooks' exercises."""

from mclib.exercises import markov, monte_carlo
from mclib.exercises.feedback import Feedback

EXERCISES = monte_carlo.EXERCISES | markov.EXERCISES


def check(name: str, answer: object = None) -> Feedback:
    """Say whether `answer` is right for the exercise called `name`, and if not, why not."""
    exercise = EXERCISES.get(str(name).strip().lower())
    if exercise is None:
        return Feedback("not yet", f"There is no exercise {name!r}. Try {', '.join(EXERCISES)}.")
    if _is_blank(answer):
        return Feedback("not tried yet", "Put your answer in place of the three dots.")
    return exercise().judge(answer)


def _is_blank(answer: object) -> bool:
    if isinstance(answer, list | tuple):
        return all(part is ... for part in answer)
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip(". "))
