"""Taking back a player's last move, with the opponent's reply if there is one."""

from dataclasses import replace

from games.play.events import effective_turns, load_events
from games.play.locking import LockedGame
from games.play.refusals import GameRefusal
from games.play.state import State
from kropki import Colour


def move_to_take_back(state: State, asker: Colour) -> int:
    """The number, from 1, of the asker's last move. Raises a refusal if it cannot go."""
    if state.position.stopped:
        raise GameRefusal("after-stop")
    number = state.moves - (state.position.to_move is asker)
    if number < 1:
        raise GameRefusal("nothing-to-take-back")
    return number


def take_back(locked: LockedGame, asker: Colour) -> None:
    """Undoes the asker's last move and any reply. Clocks go back too, but keep gifts of time."""
    game, now = locked.game, locked.now
    number = move_to_take_back(locked.state, asker)
    events = load_events(game.id, 0, game.seq)
    taken = effective_turns(events)[number - 1]
    before = State.at_start(game).after(events[: taken["seq"] - 1])
    clock = before.clock
    for event in events[taken["seq"] :]:
        if event["kind"] == "gift":
            clock = clock.given(Colour(event["colour"]).opponent, event["time_given"])
    if clock.running:
        clock = clock._replace(starts_at=now + game.delay_ms)
    wait = locked.policy.untimed_move_ms if before.moves else locked.policy.first_move_ms
    restored = replace(
        before,
        position_seq=locked.state.seq + 1,
        clock=clock,
        deadline=clock.deadline or now + wait,
        offer=None,
    )
    undone = locked.state.moves - before.moves
    stamp = locked.advance(restored)
    locked.events.append({"kind": "takeback", "colour": asker, "undone": undone, **stamp})
