"""A stored game that is driven through the services, with the time under the test's control."""

import json
from contextlib import contextmanager

import pytest

from games.lobby.start import start_game
from games.models import Computer, Game
from games.play import commands, submissions, timeouts
from games.play.events import load_events
from kropki import Colour, Options, Variant
from kropki.colours import ByColour
from realtime import workers
from runtime.errors import Refusal
from tests.support.clients import fresh_nick

START = 1_800_000_000_000


class Match:
    def __init__(self, blue, red, variant=Variant.TERRITORY, control=None, dots=None, **options):
        self.now = options.pop("now", START)
        kind = {name: options.pop(name) for name in ("is_private", "is_rated") if name in options}
        computer = Computer(options.pop("level", 1))
        options = Options(variant, **{"width": 9, "height": 9, **options})
        self.id = start_game(
            options, control, ByColour(blue or computer, red or computer), self.now, dots, **kind
        ).pk
        self.url = f"/games/{self.id}/"

    @classmethod
    def of(cls, game_id, now):
        """A game that something else has started."""
        match = cls.__new__(cls)
        match.id, match.url, match.now = game_id, f"/games/{game_id}/", now
        return match

    @property
    def game(self):
        return Game.objects.get(pk=self.id)

    @property
    def events(self):
        return load_events(self.id, 0, self.game.seq)

    def send(self, colour, kind, /, lag=0, **fields):
        command = commands.messages.validate_json(
            json.dumps({"type": kind, "id": fresh_nick(), **fields})
        )
        return submissions.submit(submissions.Submission(self.id, colour, command, self.now, lag))

    def play(self, moves, lag=0):
        for move in moves.split():
            position = self.events[-1]["position"] if self.game.seq else 0
            self.send(Colour(self.game.to_move), "move", lag, position=position, move=move)
        return self

    def won_by(self, winner):
        self.send(winner.opponent, "resign")
        return self

    def sweep(self):
        timeouts.end_if_overdue(timeouts.overdue_games(self.now), self.now, self.now)
        return self.game.result


def beat(name, now, **status):
    return workers.beat(workers.Status(name, **status), now)


@contextmanager
def refused(reason):
    with pytest.raises(Refusal) as raised:
        yield
    assert raised.value.code == reason
