"""The latest state of recent games, kept so that a move need not replay its game.

It is a cache and no more: every use checks it against the seq in the game's row.
"""

from threading import Lock

from games.models import Game
from games.play.events import GameEvent, load_events
from games.play.state import State

_MAX_GAMES = 4096
_latest: dict[str, State] = {}
_lock = Lock()


def state_of(game: Game) -> State:
    known = _latest.get(game.id)
    if known is None or known.seq > game.seq:
        known = State.at_start(game)
    if known.seq < game.seq:
        events = load_events(game.id, known.seq, game.seq)
        if known.seq and any(event["kind"] == "takeback" for event in events):
            known, events = State.at_start(game), load_events(game.id, 0, game.seq)
        known = known.after(events)
        store(game.id, known)
    return known


def store(game_id: str, state: State) -> None:
    """Caches a state, whose events must be committed, unless a later one is cached."""
    with _lock:
        known = _latest.pop(game_id, state)
        _latest[game_id] = known if known.seq > state.seq else state
        if len(_latest) > _MAX_GAMES:
            del _latest[next(iter(_latest))]


def advance(game_id: str, events: list[GameEvent]) -> None:
    """Applies events that another worker has committed, if they follow the cached state."""
    known = _latest.get(game_id)
    follows = known and known.seq + 1 == events[0]["seq"]
    if known and follows and all(event["kind"] != "takeback" for event in events):
        store(game_id, known.after(events))


def latest(game_id: str) -> State:
    return state_of(Game.objects.get(pk=game_id))


def cached(game_id: str, seq: int) -> State | None:
    """The state after that event or a later one, if no query is needed for it."""
    known = _latest.get(game_id)
    return known if known and known.seq >= seq else None
