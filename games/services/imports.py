"""Games that were played elsewhere. They are nobody's here, whatever their players are called."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db import IntegrityError, transaction

from accounts.models import User
from games import instants
from games.models import Game, ImportedTree, Seat, Terms
from kropki import Colour
from kropki.notation import write_points
from kropki.sgf.digest import Digest, Reading


class Outcome(NamedTuple):
    reading: Reading
    game: Game | None = None
    is_new: bool = False


def store_all(readings: Iterable[Reading], importer: User | None) -> Iterator[Outcome]:
    """With no importer, the games are the site's own, and everyone's history lists them."""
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
    """Whether that person had such an import."""
    return Game.objects.filter(pk=game_id, importer=importer).delete()[0] > 0


def _store(digest: Digest, importer: User | None) -> tuple[Game, bool]:
    try:
        return _create(digest, importer), True
    except IntegrityError:
        imports = Game.objects.filter(is_imported=True, importer=importer)
        if copy := imports.filter(fingerprint=digest.fingerprint).first():
            return copy, False
        raise


@transaction.atomic
def _create(digest: Digest, importer: User | None) -> Game:
    now = instants.as_datetime(instants.now())
    # A date in the future would hold the top of the list for ever.
    played_at = min(digest.played_at or now, now)
    game = Game.objects.create(
        **Terms.columns(digest.options, digest.control),
        blue_set_up=write_points(digest.set_up.blue),
        red_set_up=write_points(digest.set_up.red),
        first_to_move=digest.first_to_move,
        started_at=played_at,
        ended_at=played_at,
        moves=digest.moves,
        blue_score=digest.score.blue,
        red_score=digest.score.red,
        ending=digest.ending,
        winner=digest.winner or "",
        result=digest.result,
        diagram=digest.diagram,
        is_listed=importer is None,
        is_imported=True,
        fingerprint=digest.fingerprint,
        importer=importer,
    )
    Seat.objects.bulk_create(
        Seat(game=game, colour=colour, name=digest.players.of(colour), ended_at=played_at)
        for colour in Colour
    )
    ImportedTree.objects.create(game=game, tree=digest.tree)
    return game
