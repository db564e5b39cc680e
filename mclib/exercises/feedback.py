"""What a check says back."""

from dataclasses import dataclass
from html import escape
from typing import Literal, Self

Status = Literal["right", "not tried yet", "not yet", "not marked"]

_COLOURS = {
    "right": "#009e73",
    "not tried yet": "#999999",
    "not yet": "#e69f00",
    "not marked": "#56b4e9",
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """A verdict and its reason. It is true only for a right answer."""

    status: Status
    message: str

    @classmethod
    def untried(cls) -> Self:
        return cls("not tried yet", "Put your answer in place of the three dots.")

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{self.status.capitalize()}. {self.message}"

    def _repr_html_(self) -> str:
        return (
            f'<div role="status" style="border-left:4px solid {_COLOURS[self.status]};'
            f'padding:4px 8px"><b>{self.status.capitalize()}.</b> {escape(self.message)}</div>'
        )
