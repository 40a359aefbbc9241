"""What a late move costs beside an early one, and a rebuild beside a socket's round trip."""

import sys
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from websockets.sync.client import connect

from benchmarks.common import real_records, report_pairs, scratch_site, time_call
from benchmarks.echo import echo_server
from kropki.notation import write_move
from kropki.position import Move, Position
from kropki.sgf.record import Record

MOVES = 500
REPEATS = 31


def main() -> bool:
    long_games = {name: each for name, each in real_records().items() if len(each.moves) >= MOVES}
    targets = [late_against_early(name, record) for name, record in long_games.items()]
    on_30 = (each for each in long_games.values() if each.opening.options.width == 30)
    with scratch_site():
        targets.append(rebuild_against_echo(next(on_30)))
    return all(targets)


def late_against_early(name: str, record: Record) -> bool:
    positions = list(accumulate(record.moves, Position.after, initial=record.opening))
    early = partial(_play, positions[0], record.moves[:100])
    late = partial(_play, positions[400], record.moves[400:500])
    options = record.opening.options
    measure = f"Moves 400-500 against the first 100, {name} ({options.width}x{options.height})"
    return report_pairs(measure, [(time_call(late), time_call(early)) for _ in range(REPEATS)], 3)


def rebuild_against_echo(record: Record) -> bool:
    from games.models import Game
    from games.play.events import load_events
    from games.play.state import State

    game_id = _store_game(record)

    def rebuild() -> None:
        game = Game.objects.get(pk=game_id)
        State.at_start(game).after(load_events(game_id, 0, game.seq))

    with echo_server() as address, connect(address, proxy=None) as echo:

        def hundred_round_trips() -> None:
            for _ in range(100):
                echo.send('{"type":"move","id":"1","position":17,"move":"um"}')
                echo.recv()

        pairs = [(time_call(rebuild), time_call(hundred_round_trips)) for _ in range(REPEATS)]
    measure = f"Rebuilding {MOVES} moves from SQLite, against 100 round trips to the echo consumer"
    return report_pairs(measure, pairs, 1)


def _store_game(record: Record) -> str:
    from accounts.services.identity import create_guest
    from games.lobby.start import seated, start_game
    from games.play import commands, submissions
    from runtime import timestamps

    players = seated(create_guest(), None, create_guest())
    game = start_game(record.opening.options, None, players, timestamps.now_ms(), record.set_up)
    for seq, move in enumerate(record.moves[:MOVES]):
        text = write_move(move.dot, move.own_rings)
        command = commands.Move(id=str(seq), position=seq, move=text)
        submissions.submit(
            submissions.Submission(game.pk, move.colour, command, timestamps.now_ms())
        )
    return game.pk


def _play(position: Position, moves: Sequence[Move]) -> None:
    for move in moves:
        position = position.after(position.judge_recorded(move.colour, move.dot, move.own_rings))


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
