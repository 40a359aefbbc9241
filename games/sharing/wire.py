from typing_extensions import TypedDict

from games.play.events import Clock
from kropki.tree_wire import TreeJson


class FinalTotals(TypedDict):
    blue: float
    red: float


class EmbeddedGame(TypedDict):
    socket: str | None
    """The path of its socket, while it runs."""
    seq: int
    clock: Clock | None
    now: int
    is_correspondence: bool
    result: str
    """In words, once it has ended."""
    final_score: FinalTotals | None


class EmbedData(TypedDict):
    tree: TreeJson
    shown: int
    end: int
    """The main line's last step, before the address added any."""
    game: EmbeddedGame | None
