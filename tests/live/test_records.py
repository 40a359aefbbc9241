from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from kropki import Colour
from kropki.sgf.properties import written_moves
from tests.support import backstage
from tests.support.records import FOLDER, expected_in, needs_records, record_at
from tests.support.waiting import at_once


@pytest.mark.slow
@needs_records
def test_real_games_end_with_their_scores(server, people):
    """Each database gets half of them. They go side by side, and so share their commits."""
    games = [each for each in expected_in(FOLDER).items() if each[0].startswith("zagram")]
    half = games["DATABASE_URL" in server.environment :: 2]
    assert half
    at_once(*(partial(replay, server, people, *each) for each in half))


def replay(server, people, name, expected):
    record = record_at(Path(FOLDER, name))
    options = replace(record.opening.options, instant_win=record.instant_win)
    nicks = people.blue.nick, people.red.nick
    game_id = server.backstage(backstage.start, *nicks, options, dots=record.set_up)
    sockets = {Colour.BLUE: people.blue.sit_at(game_id), Colour.RED: people.red.sit_at(game_id)}
    blue, red = sockets.values()

    position, placed_by_stop = 0, ""
    for node in record.root.main_line():
        for colour, text in written_moves(node):
            if text not in _pairs(placed_by_stop):
                position = sockets[colour].do("move", position=position, move=text)
        if node.value("C") == "W pressed STOP":
            position = red.do("stop")
            placed_by_stop = red.events[-1]["dots"]

    recorded = expected["recorded"]
    if recorded.endswith("+R"):
        (blue if recorded == "W+R" else red).do("resign")
    elif expected["free"]:
        red.do("accept", offer=blue.do("offer", kind="count"))
    for socket in (blue, red):
        end = socket.next("event", kind="end")
        assert (end["result"], end["score"]) == (recorded, expected["captured"]), name
        socket.close()
    assert blue.events == red.events
    game, _ = server.backstage(backstage.stored, game_id)
    assert (game["result"], game["blue_score"]) == (recorded, expected["captured"]["blue"])


def _pairs(text):
    return [text[at : at + 2] for at in range(0, len(text), 2)]
