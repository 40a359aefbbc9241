from collections.abc import Iterator
from itertools import chain

from django.utils import timezone

from accounts.data_registry import File, Merge, UserColumn, move, one_by_one, register, table
from accounts.models import User
from games.correspondence import vacations
from games.history import exports, imports, totals
from games.history.players import Player
from games.history.search import Search
from games.history.trees import trees_of
from games.lobby.departures import depart, set_name_in_games
from games.lobby.pairing import ratings_for
from games.lobby.presets import presets_among
from games.models import (
    Departure,
    Game,
    HeadToHead,
    Import,
    Invitation,
    LastTerms,
    OtherNick,
    PrivateBoard,
    Seat,
    Seek,
    Total,
    Vacation,
)
from games.ratings.models import Rating
from kropki.sgf.writer import encode_sgf
from runtime import timestamps


def _vacate_seats(user: User) -> None:
    """Ends the running games. Opponents keep every game, without the nick."""
    depart(user, Departure.ACCOUNT_DELETED)
    set_name_in_games(user, "")


def _records(user: User) -> list[File]:
    """Imports are among them. Raises `Overloaded`."""
    search = Search(user, player=Player.of(user), zone=timezone.get_current_timezone())
    finished = exports.stream(search)
    running = trees_of(list(Game.objects.running_of(user.pk)), search.zone)
    return [("games.sgf", chain(map(encode_sgf, running), finished))]


def _originals(user: User) -> Iterator[File]:
    for original in one_by_one(user.imports.exclude(original=None)):
        yield f"imports/{original.pk}.{original.suffix}", [original.data]


def _merge_seats(guest: User, member: User) -> None:
    """They must not pass from a person to a bot."""
    if not member.is_bot:
        game_ids = list(guest.seats.values_list("game", flat=True))
        with totals.recounting(Game.objects.filter(pk__in=game_ids)):
            move(guest.seats.all(), user=member)


def _merge_private_boards(guest: User, member: User) -> None:
    """Each goes with its seat. One that is left is of a game against the member."""
    guest.private_boards.exclude(game__seats__user=guest).update(user=member)


def _pause_merged_games(guest: User, member: User) -> None:
    """A guest has no vacations, but the member's covers the seats that have just moved."""
    vacations.cover_new_games(member, timestamps.now_ms())


def _merge_seek(guest: User, member: User) -> None:
    seek = Seek.objects.filter(user=guest).first()
    if seek and not member.is_bot:
        ratings = ratings_for(member, presets_among(seek.ratings))
        Seek.objects.filter(user=member).delete()
        Seek.objects.filter(user=guest).update(user=member, ratings=ratings)


_seats = table("seats", "game", "colour", "name", "rating_before", "rating_after")
_received = table("invitations_received", "id", "inviter__nick", "status", "game", "expires_at")
_boards = table("private_boards", "game", "notes", "lines")
_ratings = table("ratings", "variant", "value", "deviation", "volatility", "games")
_totals = table("results", "variant", "is_private", "won", "drawn", "lost")
_vacations = table("vacations", "starts_at", "ends_at")

register(
    UserColumn(
        Seat,
        "user",
        export=_seats,
        files=_records,
        merge=_merge_seats,
        on_delete=_vacate_seats,
        stand_in="deleted_user",
        keeps_guest=True,
    ),
    # These follow the seats. A pair's row is as much the other player's.
    UserColumn(Total, "user", export=_totals, merge=Merge.LEAVE),
    UserColumn(HeadToHead, "user", export=None, merge=Merge.LEAVE),
    UserColumn(HeadToHead, "opponent", export=None, merge=Merge.LEAVE),
    UserColumn(Invitation, "inviter", export=table("invitations"), merge=Merge.MOVE_UNLESS_BOT),
    UserColumn(Invitation, "invitee", export=_received, merge=Merge.MOVE_UNLESS_BOT),
    UserColumn(PrivateBoard, "user", export=_boards, merge=_merge_private_boards),
    UserColumn(Seek, "user", export=table("seeks", "ratings", "since"), merge=_merge_seek),
    UserColumn(
        Import,
        "importer",
        export=table("imports", "game", "imported_at"),
        files=_originals,
        merge=imports.merge,
        keeps_guest=True,
    ),
    UserColumn(LastTerms, "user", export=table("last_terms", "form", "fields"), merge=Merge.MOVE),
    UserColumn(OtherNick, "user", export=table("other_nicks", "name"), merge=Merge.LEAVE),
    UserColumn(Rating, "user", export=_ratings, merge=Merge.LEAVE),
    UserColumn(Vacation, "user", export=_vacations, merge=_pause_merged_games),
)
