"""Checks on the arguments that several modules share."""

from numbers import Real


def whole_number(value: object, name: str, minimum: int = 0, maximum: int | None = None) -> int:
    """Return `value` as an int. Whole floats pass, since R users write 1e4 for a count."""
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0:
        raise ValueError(f"{name} must be a whole number, not {value!r}.")
    number = int(value // 1)
    if number < minimum:
        raise ValueError(f"{name} must be at least {minimum:,}, not {number:,}.")
    if maximum is not None and number > maximum:
        raise ValueError(f"{name} must be at most {maximum:,}, not {number:,}.")
    return number
