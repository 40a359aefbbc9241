"""The lobby's boards: a running game's position, and a finished game's last turns to replay."""

from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from games.history import pictures
from games.history.trees import tree_of
from games.models import Game
from games.play import state_cache
from games.play.events import load_events
from kropki import Colour
from kropki.diagram import Diagram
from kropki.notation import write_point, write_ring
from kropki.position import Position

MAX_TURNS_REPLAYED = 80
"""Which bounds the page's weight, and spares the reader a large board's quiet opening."""


class Replay(NamedTuple):
    picture: SafeString
    """The final position."""
    frames: str
    """Each frame lists what it adds to the board or takes off it, and the first is a whole board.

    Spaces part the frames, and commas their items. An item is `b` or `r`, then a dot or a ring.
    """


@lru_cache(maxsize=256)
def live_board(game: Game, seq: int, *, is_lead: bool) -> str:
    """The position and the score at `seq` or later, which are the same in every language."""
    state = state_cache.cached(game.pk, seq) or state_cache.state_of(game)
    diagram = Diagram.of(state.position)
    if is_lead:
        for event in load_events(game.pk, state.position_seq - 1, state.position_seq):
            if event["kind"] == "move":
                diagram = diagram._replace(last_move=event["dot"])
    context = {"picture": pictures.svg(diagram), "score": state.position.board.score}
    return render_to_string("lobby/live_board.html", context)


@lru_cache(maxsize=8)
def replay_of(game: Game) -> Replay:
    tree = tree_of(game)
    line = tree.main_line()[-MAX_TURNS_REPLAYED - 1 :]
    position = tree.position_at(line[0])
    shown = _items(position)
    frames = [shown]
    for change in filter(None, (tree.steps[index].change for index in line[1:])):
        position = position.after(change)
        before, shown = shown, _items(position)
        frames.append(before ^ shown)
    text = " ".join(",".join(sorted(frame)) for frame in frames)
    return Replay(pictures.svg(Diagram.of(position)), text)


def _items(position: Position) -> set[str]:
    board = position.board
    realms = (placed.realm for placed in board.outermost)
    return {owner[0] + write_ring(ring) for owner, ring in realms} | {
        colour[0] + write_point(dot)
        for colour in Colour
        for dot in board.grid.points(board.dots.of(colour))
    }
