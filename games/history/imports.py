"""Games that were played elsewhere. They are nobody's here, whatever their players are called."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from accounts.data_registry import move
from accounts.models import User
from accounts.nicks import search_key
from games.models import Game, Import, Seat, Source, Terms
from kropki import Colour
from kropki.notation import write_points
from kropki.results import Ending
from kropki.sentences import Sentence, gettext_noop
from kropki.sgf.digest import Digest, Reading
from kropki.sgf.fingerprints import extends, may_have_arrows
from kropki.sgf.record import Original
from kropki.tree_json import unpacked
from runtime import page_slots, timestamps
from runtime.errors import Refusal

_CORRECTED = Sentence(gettext_noop("The earlier import of this game now has this encoding."))
_FILE_ADDED = Sentence(gettext_noop("The earlier import of this game now keeps its file."))
_FILE_DIFFERS = Sentence(
    gettext_noop(
        "The earlier import of this game keeps the file that it came from. To keep this one "
        "instead, delete the game and import it again."
    )
)


class Outcome(NamedTuple):
    reading: Reading
    notes: tuple[Sentence, ...]
    """Why the game was refused, or what was assumed and what became of an earlier import."""
    game: Game | None = None
    is_new: bool = False


def store_all(readings: Iterable[Reading], importer: User | None) -> Iterator[Outcome]:
    """Stores each game that was read, unless it is stored already, and yields the outcomes.

    With no importer, the games are the site's own, and everyone's history lists them.
    """
    for reading in page_slots.with_rests(readings):
        if isinstance(reading.game, Digest):
            yield _store(reading, reading.game, importer)
        else:
            yield Outcome(reading, (reading.game,))


def merge(guest: User, member: User) -> None:
    """Gives a guest's imports to a member. Of a game that both have, the member's copy stays."""
    move(guest.imports.all(), importer=member)
    twins = guest.imports.exclude(original=None)
    for twin in twins.values("fingerprint", "original", "encoding", "is_guess"):
        member.imports.filter(fingerprint=twin["fingerprint"], original=None).update(**twin)
    Game.objects.filter(imported__importer=guest).delete()


@transaction.atomic
def correct(stored: Import, digest: Digest) -> None:
    """Puts another reading of its bytes into an import. Raises `Refusal`."""
    if not Game.objects.select_for_update().filter(pk=stored.pk).first():
        raise Refusal(Sentence(gettext_noop("The game was deleted.")))
    try:
        _overwrite(stored, digest)
    except IntegrityError:
        text = gettext_noop("This game is already imported in that encoding. Delete one copy.")
        raise Refusal(Sentence(text)) from None
    Import.objects.filter(pk=stored.pk).update(**_file_columns(digest.original))


def _store(reading: Reading, digest: Digest, importer: User | None) -> Outcome:
    imports = Import.objects.filter(importer=importer).select_related("game")
    same = imports.filter(fingerprint=digest.fingerprint)
    notes, original = digest.assumed, digest.original
    try:
        if stored := same.first() or _given_arrows(imports, digest) or _completed(imports, digest):
            pass
        elif stored := imports.filter(fingerprint__in=digest.other_readings).first():
            if original.is_named:
                correct(stored, digest)
                return Outcome(reading, (*notes, _CORRECTED), stored.game)
            # The stored reading stands against a detected one, since the user may have chosen it.
            encoding = digest.other_readings[stored.fingerprint or ""]
            notes, original = (), Original(original.data, encoding)
        else:
            return Outcome(reading, notes, _create(digest, importer), is_new=True)
    except (IntegrityError, Refusal):
        if not (stored := same.first()):
            raise
    return Outcome(reading, (*notes, *_keep_original(stored, original)), stored.game)


def _keep_original(stored: Import, original: Original) -> list[Sentence]:
    """Gives a stored import its bytes if it has none, and returns what to tell of that."""
    row = Import.objects.filter(pk=stored.pk)
    if stored.original is None and row.filter(original=None).update(**_file_columns(original)):
        return [_FILE_ADDED]
    if stored.data != original.data:
        return [_FILE_DIFFERS]
    if original.is_named:
        row.update(**_file_columns(original))
    return []


@transaction.atomic
def _create(digest: Digest, importer: User | None) -> Game:
    game = Game.objects.create(
        **_game_columns(digest, timestamps.to_datetime(timestamps.now_ms())),
        source=Source.IMPORT,
        is_private=importer is not None,
    )
    Seat.objects.bulk_create(
        Seat(game=game, colour=colour, name=name, name_key=search_key(name), ended_at=game.ended_at)
        for colour, name in zip(Colour, digest.players, strict=True)
    )
    columns = _import_columns(digest, game.started_at) | _file_columns(digest.original)
    Import.objects.create(game=game, importer=importer, **columns)
    return game


def _given_arrows(imports: QuerySet[Import], digest: Digest) -> Import | None:
    """Finds the game among the imports whose arrows were left out, and gives them back."""
    fingerprint = digest.fingerprint_without_arrows
    if not fingerprint or not (stored := imports.filter(fingerprint=fingerprint).first()):
        return None
    if stored.original is None or stored.data == digest.original.data:
        _overwrite(stored, digest)
        return stored
    # Another file's arrows may differ from these, and a file that never had any is another game.
    return stored if may_have_arrows(stored.data) else None


def _completed(imports: QuerySet[Import], digest: Digest) -> Import | None:
    """Finds the game among the imports that were stored in part, and gives it the rest."""
    alike = imports.filter(
        fingerprint=None,
        game__blue_score=digest.score.blue,
        game__red_score=digest.score.red,
        game__seats__colour=Colour.BLUE,
        game__seats__name=digest.players.blue,
    )
    for stored in alike:
        tree, earlier = unpacked(digest.tree), unpacked(stored.tree)
        if extends(tree, earlier):
            would_lose_stop = stored.game.ending == Ending.STOP and digest.ending is not Ending.STOP
            if tree != earlier and not would_lose_stop:
                _overwrite(stored, digest)
            return stored
    return None


@transaction.atomic
def _overwrite(stored: Import, digest: Digest) -> None:
    """Puts a new reading of its file into a stored import, which keeps its address."""
    game = stored.game
    Game.objects.filter(pk=game.pk).update(**_game_columns(digest, game.started_at))
    game.refresh_from_db()
    for colour, name in zip(Colour, digest.players, strict=True):
        game.seats.filter(colour=colour).update(
            name=name, name_key=search_key(name), ended_at=game.ended_at
        )
    Import.objects.filter(game=game).update(**_import_columns(digest, game.started_at))


def _file_columns(original: Original) -> dict[str, Any]:
    return {
        "original": original.data,
        "encoding": original.encoding or "",
        "is_guess": original.is_guess,
    }


def _import_columns(digest: Digest, played_at: datetime) -> dict[str, Any]:
    return {
        "ended_at": played_at,
        "recorded_date": digest.date.text if digest.date else "",
        "fingerprint": digest.fingerprint,
        "tree": digest.tree,
    }


def _game_columns(digest: Digest, imported_at: datetime) -> dict[str, Any]:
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
        "moves": digest.moves,
        "blue_score": digest.score.blue,
        "red_score": digest.score.red,
        "blue_final_score": blue_final_score,
        "red_final_score": red_final_score,
        "ending": digest.ending,
        "winner": digest.winner or "",
        "result": digest.result,
        "diagram": digest.diagram,
    }
