"""What each reader sees of the lobby, on its own page and on others: their part of a `Drawing`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Set
from typing import NamedTuple

from django.db.models import Q
from django.template.loader import render_to_string
from django.utils import translation

from accounts.models import Relationship
from chat.conversations import unread_by_user
from games.lobby import notices
from games.lobby.arranging import (
    DRAWN_PAGES,
    LOBBY_PAGE,
    WAITING_PAGE,
    Arranger,
    Circle,
    offering_users,
)
from games.lobby.counts import Counts, read_counts
from games.lobby.drawing import Drawing
from games.lobby.places import Place, places_of
from games.lobby.wire import OwnView
from games.models import Game, Invitation, Seat
from kropki.serial import Json
from notifications.models import Notification
from runtime.id_lists import among

_FEW_READERS = 100


class Reader(NamedTuple):
    user_id: int | None
    language: str
    page: str = LOBBY_PAGE
    is_pupil: bool = False


class Readers:
    """Reads what concerns these readers alone, with the same few queries for any number of them."""

    def __init__(
        self,
        readers: Set[Reader],
        counts_of: Callable[[set[int]], dict[int, Counts]] = read_counts,
    ) -> None:
        self._readers = readers
        user_ids = {reader.user_id for reader in readers if reader.user_id}
        in_lobby = {each.user_id for each in readers if each.user_id and each.page == LOBBY_PAGE}
        self._invitations = _invitations_of(user_ids)
        self._turns = notices.waiting_games_by_user(user_ids)
        self._games = _games_of(in_lobby)
        # After the games, so that a page never hears of a paired game as if it were any other.
        self._places = places_of(
            user_ids, {each.user_id for each in readers if each.user_id and each.is_pupil}
        )
        self._counts = counts_of(user_ids)
        self._unread_messages = unread_by_user(user_ids)
        self._offered = {
            each.user_id for each in readers if each.user_id and each.page in DRAWN_PAGES
        }
        self._blocks = Relationship.objects.blocks_either_way(self._offered)

    def views(self, drawing: Drawing | None) -> dict[Reader, Json]:
        """Only `DRAWN_PAGES` need a drawing."""
        arranger = Arranger(drawing) if drawing else None
        follows = _follows_among(self._offered, offering_users(drawing) if drawing else set())
        concerned = self._concerned() | self._offered
        views: dict[Reader, Json] = {}
        for language in {reader.language for reader in self._readers}:
            # Most readers of most pages have nothing of their own, and see the same.
            blank: dict[str, Json] = {}
            with translation.override(language):
                for reader in (each for each in self._readers if each.language == language):
                    if reader.user_id in concerned:
                        views[reader] = self._view(reader, arranger, follows[reader.user_id])
                    elif reader.page in blank:
                        views[reader] = blank[reader.page]
                    else:
                        views[reader] = blank[reader.page] = self._view(reader, arranger, set())
        return views

    def _concerned(self) -> set[int | None]:
        counted = (pk for pk, counts in self._counts.items() if counts.unread)
        return {*self._invitations, *self._turns, *self._places, *self._unread_messages, *counted}

    def _view(self, reader: Reader, arranger: Arranger | None, followed: Set[int]) -> Json:
        view: Json = dict(self._own_view(reader))
        if reader.page == LOBBY_PAGE:
            view["mine"] = self._own_section(reader.user_id)
        if arranger and reader.page in DRAWN_PAGES:
            settings = self._places.get(reader.user_id, Place()).settings
            circle = Circle(reader.user_id, followed, self._blocks[reader.user_id], settings)
            view |= arranger.arranged(reader.page, reader.language, circle)
        return view

    def _counts_of(self, user_id: int | None) -> Counts:
        return self._counts[user_id] if user_id else Counts(Counter())

    def _own_view(self, reader: Reader) -> OwnView:
        games, invitations = self._games[reader.user_id], self._invitations[reader.user_id]
        awaited = [each.get_absolute_url() for each in invitations if each.is_open]
        unread = self._counts_of(reader.user_id).unread
        place = self._places.get(reader.user_id, Place())
        # Play now's bar says that its game has begun.
        waiting = [
            each for each in self._turns[reader.user_id] if each.is_my_turn or not place.paired
        ]
        own_notices = notices.for_user(reader.user_id, waiting, invitations)
        return {
            "own_games": [game.get_absolute_url() for game, _ in games],
            "awaited": [*awaited, WAITING_PAGE] if place.settings else awaited,
            "setting": ",".join(place.settings) or None,
            "is_paused": place.is_paused,
            "paired": place.paired,
            "place": place.bar(reader.page, reader.language),
            "notices": [notice for notice in own_notices if notice["url"] != reader.page],
            "unread": unread.total() - unread[reader.page],
            "unread_here": unread[reader.page],
            "unread_messages": self._unread_messages[reader.user_id],
        }

    def _own_section(self, user_id: int | None) -> str:
        games, invitations = self._games[user_id], self._invitations[user_id]
        counts = self._counts_of(user_id)
        correspondence = counts if counts.correspondence_games else None
        own = {"games": games, "invitations": invitations, "correspondence": correspondence}
        context = {"me": user_id, **own}
        return render_to_string("lobby/mine.html", context) if any(own.values()) else ""


def mark_pages_read(readers: Set[Reader]) -> None:
    """Marks each reader's notifications about their page as read, in one write."""
    pages = {(reader.user_id, reader.page) for reader in readers}
    unread = Notification.objects.filter(is_read=False, user__in={pk for pk, _ in pages})
    rows = unread.filter(url__in={url for _, url in pages}).values_list("pk", "user", "url")
    read = [pk for pk, user_id, url in rows if (user_id, url) in pages]
    Notification.objects.filter(pk__in=read).update(is_read=True)


def _invitations_of(user_ids: set[int]) -> defaultdict[int | None, list[Invitation]]:
    recent = Invitation.objects.open_or_just_closed().select_related("inviter", "invitee")
    own = recent.filter(Q(inviter__in=among(user_ids)) | Q(invitee__in=among(user_ids)))
    found: defaultdict[int | None, list[Invitation]] = defaultdict(list)
    for invitation in own.order_by("expires_at"):
        found[invitation.inviter_id].append(invitation)
        if invitation.invitee_id and invitation.is_open:
            found[invitation.invitee_id].append(invitation)
    return found


def _follows_among(reader_ids: Set[int], user_ids: Set[int]) -> defaultdict[int | None, set[int]]:
    """Maps each reader's id to those of `user_ids` whom they follow."""
    follows = Relationship.objects.filter(kind=Relationship.Kind.FOLLOWS, other__in=among(user_ids))
    # Looking up each pair would cost a crowd of readers more than reading the followers does.
    follows = follows.filter(owner__in=reader_ids) if len(reader_ids) <= _FEW_READERS else follows
    found: defaultdict[int | None, set[int]] = defaultdict(set)
    for owner, other in follows.values_list("owner", "other") if reader_ids else ():
        found[owner].add(other)
    return found


def _games_of(user_ids: set[int]) -> defaultdict[int | None, list[tuple[Game, bool]]]:
    """Maps a user's id to their live games, each with whether it is their turn, those first."""
    seats = Seat.objects.live().filter(user__in=among(user_ids))
    games = Game.objects.running().filter(pk__in=seats.values("game")).with_players()
    turns = [(game, seat) for game in games.order_by("started_at") for seat in game.sides]
    found: defaultdict[int | None, list[tuple[Game, bool]]] = defaultdict(list)
    for game, seat in sorted(turns, key=lambda turn: turn[1].colour != turn[0].to_move):
        if seat.user_id:
            found[seat.user_id].append((game, seat.colour == game.to_move))
    return found
