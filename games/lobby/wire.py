"""What the lobby's socket tells every page of a guest or a member."""

from typing import Literal

from typing_extensions import TypedDict


class Notice(TypedDict):
    kind: Literal["turn", "begun", "invitation", "declined"]
    url: str
    text: str


class OwnView(TypedDict):
    own_games: list[str]
    awaited: list[str]
    """The addresses of the reader's open invitations, and of the waiting page if they wait."""
    setting: str | None
    """The presets that the reader waits for, joined by commas."""
    is_paused: bool
    paired: str | None
    place: str
    """The markup of the bar that shows the three fields above, which are those of a `Place`."""
    notices: list[Notice]
    unread: int
    """How many unread notifications are about other pages."""
    unread_here: int
    unread_messages: int
