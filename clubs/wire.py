from typing import Literal

from typing_extensions import TypedDict


class ClassBoards(TypedDict):
    type: Literal["boards"]
    parts: dict[str, str]
    """The markup that has changed, by its section or by `board:<game>`."""
