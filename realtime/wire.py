"""What a page's socket says of the nicks that the page shows."""

from typing import Literal

from typing_extensions import TypedDict


class OnlineNicks(TypedDict):
    type: Literal["online"]
    nicks: list[str]
