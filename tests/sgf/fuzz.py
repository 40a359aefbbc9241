"""Feeds the reader with atheris. See docs/contributors/testing.md."""

import sys

import atheris

with atheris.instrument_imports(include=["kropki"]):
    from kropki.sgf.digest import Digest, read_games
    from kropki.sgf.writer import write
    from kropki.tree_json import unpacked


def read_and_write(data):
    for reading in read_games("fuzz", data):
        if isinstance(game := reading.game, Digest):
            [again] = read_games("again", write(unpacked(game.tree)).encode())
            assert isinstance(again.game, Digest), again.game
            for field in (
                "fingerprint",
                "diagram",
                "score",
                "moves",
                "result",
                "ending",
                "players",
            ):
                assert getattr(again.game, field) == getattr(game, field), field
        else:
            str(game)


if __name__ == "__main__":
    atheris.Setup(sys.argv, read_and_write)
    atheris.Fuzz()
