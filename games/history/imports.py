"""Games that were played elsewhere. They are nobody's here, whatever their players are called."""

import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.db import IntegrityError, transaction

from accounts.models import User
from accounts.nicks import search_key
from games.models import Game, ImportedTree, Seat, Terms
from kropki import Colour
from kropki.notation import write_points
from kropki.results import Ending
from kropki.sgf.digest import Digest, Reading
from kropki.tree_json import unpacked
from runtime import timestamps


class Outcome(NamedTuple):
    reading: Reading
    game: Game | None = None
    is_new: bool = False
    is_corrected: bool = False
    """Whether it replaced an import of the same file in a wrong encoding."""


def store_all(readings: Iterable[Reading], importer: User | None) -> Iterator[Outcome]:
    """Stores each game that was read, unless it is stored already, and yields the outcomes.

    With no importer, the games are the site's own, and everyone's history lists them.
    """
    for reading in readings:
        if not isinstance(reading.game, Digest):
            yield Outcome(reading)
            continue
        began = time.monotonic()
        outcome = Outcome(reading, *_store(reading.game, importer))
        # SQLite's lock has no queue, so a writer that never rests would keep live moves out.
        time.sleep(time.monotonic() - began)
        yield outcome


def delete(game_id: str, importer: User) -> bool:
    """Deletes one of the importer's games. Returns False if they have no such game."""
    return Game.objects.filter(pk=game_id, importer=importer).delete()[0] > 0


def _store(digest: Digest, importer: User | None) -> tuple[Game, bool, bool]:
    """Returns the stored game, whether it is new, and whether its encoding was corrected."""
    imports = Game.objects.filter(is_imported=True, importer=importer)
    same = imports.filter(fingerprint=digest.fingerprint)
    if existing := same.first():
        return existing, False, False
    try:
        if existing := imports.filter(fingerprint=digest.version_1_fingerprint).first():
            return _upgrade(existing, digest), False, False
        if existing := imports.filter(fingerprint__in=digest.misread_fingerprints).first():
            return _overwrite(existing, digest), False, True
        return _create(digest, importer), True, False
    except IntegrityError:
        if existing := same.first():
            return existing, False, False
        raise


@transaction.atomic
def _create(digest: Digest, importer: User | None) -> Game:
    game = Game.objects.create(
        **_columns(digest, timestamps.to_datetime(timestamps.now_ms())),
        is_listed=importer is None,
        is_imported=True,
        importer=importer,
    )
    Seat.objects.bulk_create(
        Seat(game=game, colour=colour, name=name, name_key=search_key(name), ended_at=game.ended_at)
        for colour, name in zip(Colour, digest.players, strict=True)
    )
    ImportedTree.objects.create(game=game, tree=digest.tree)
    return game


def _upgrade(game: Game, digest: Digest) -> Game:
    """Gives an import of tree version 1 what was then dropped from its file, such as marks."""
    would_lose_stop = game.ending == Ending.STOP and digest.ending is not Ending.STOP
    if would_lose_stop or unpacked(game.imported.tree) == unpacked(digest.tree):
        return game
    return _overwrite(game, digest)


@transaction.atomic
def _overwrite(game: Game, digest: Digest) -> Game:
    """Puts a new reading of its file into a stored import, which keeps its address."""
    columns = _columns(digest, game.started_at)
    Game.objects.filter(pk=game.pk).update(**columns)
    for colour, name in zip(Colour, digest.players, strict=True):
        game.seats.filter(colour=colour).update(
            name=name, name_key=search_key(name), ended_at=columns["ended_at"]
        )
    ImportedTree.objects.filter(game=game).update(tree=digest.tree)
    game.refresh_from_db()
    return game


def _columns(digest: Digest, imported_at: datetime) -> dict[str, Any]:
    # A date in the future would hold the top of the list for ever.
    played_at = min(digest.date.start, imported_at) if digest.date else imported_at
    blue_final_score, red_final_score = digest.final_score or (None, None)
    return {
        **Terms.columns(digest.options, digest.control),
        "blue_set_up": write_points(digest.set_up.blue),
        "red_set_up": write_points(digest.set_up.red),
        "first_to_move": digest.first_to_move,
        "started_at": played_at,
        "ended_at": played_at,
        "recorded_date": digest.date.text if digest.date else "",
        "moves": digest.moves,
        "blue_score": digest.score.blue,
        "red_score": digest.score.red,
        "blue_final_score": blue_final_score,
        "red_final_score": red_final_score,
        "ending": digest.ending,
        "winner": digest.winner or "",
        "result": digest.result,
        "diagram": digest.diagram,
        "fingerprint": digest.fingerprint,
    }
