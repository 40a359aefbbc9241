"""Taking back a player's last move, with the opponent's reply if there is one."""

from dataclasses import replace

from games.models import Event
from games.refusals import Refusal
from games.services.table import Table
from games.services.turns import TIME_WITHOUT_A_CLOCK
from games.state import TIME_FOR_FIRST_MOVE, State, standing_turns
from kropki import Colour
from kropki.serial import Json


def move_to_take_back(state: State, asker: Colour) -> int:
    """Its number, from 1."""
    if state.position.stopped:
        raise Refusal.because("after-stop")
    number = state.moves - (state.position.to_move is asker)
    if number < 1:
        raise Refusal.because("nothing-to-take-back")
    return number


def take_back(table: Table, asker: Colour) -> None:
    """Each clock goes back too, and keeps the time that its owner has been given since."""
    game, now = table.game, table.now
    number = move_to_take_back(table.state, asker)
    events = Event.between(game.id, 0, game.seq)
    taken = standing_turns(events)[number - 1]
    before = State.at_start(game).after(events[: taken["seq"] - 1])
    clock = before.clock
    for gift in filter(_is_gift, events[taken["seq"] :]):
        clock = clock.given(Colour(gift["colour"]).opponent, gift["time_given"])
    if clock.running:
        clock = clock._replace(starts_at=now + game.delay_ms)
    wait = TIME_WITHOUT_A_CLOCK if before.moves else TIME_FOR_FIRST_MOVE
    restored = replace(
        before,
        position_seq=table.state.seq + 1,
        clock=clock,
        deadline=clock.deadline or now + wait,
        offer=None,
    )
    undone = table.state.moves - before.moves
    table.record({"kind": "takeback", "colour": asker, "undone": undone}, restored)


def _is_gift(event: Json) -> bool:
    return bool(event["kind"] == "gift")
