"""What the lobby shows, and what other pages show of it. A few queries serve all readers."""

from collections import Counter, defaultdict
from collections.abc import Set
from functools import cached_property
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import translation

from accounts.models import Relationship, User
from games.lobby import notices
from games.lobby.pairing import PAUSED_AFTER_MS
from games.lobby.presets import PRESETS
from games.models import Game, Invitation, Seat, Seek
from games.ratings.models import Rating
from kropki.serial import Json
from runtime import timestamps

LOBBY_PAGE = "/"
WAITING_PAGE = "/pairing/"
SECTIONS = ("settings", "players", "invitations", "games")
MAX_PLAYERS_LISTED = 200
MAX_INVITATIONS_LISTED = 50
MAX_GAMES_LISTED = 30


class Reader(NamedTuple):
    user_id: int | None
    language: str
    page: str = LOBBY_PAGE


class OwnGame(NamedTuple):
    game: Game
    opponent: Seat
    is_my_turn: bool


def views_for(readers: Set[Reader], online: Set[int] = frozenset()) -> dict[Reader, Json]:
    pages = [(reader.user_id, reader.page) for reader in readers if reader.user_id]
    lobby = _Lobby(
        {pk for pk, _ in pages}, {pk for pk, page in pages if page == LOBBY_PAGE}, online
    )
    views = {}
    for reader in readers:
        with translation.override(reader.language):
            views[reader] = lobby.view_for(reader)
    return views


class _SharedData(NamedTuple):
    present: set[int]
    players: list[User]
    games: list[Game]
    ratings: dict[tuple[int, str], Rating]
    follows: defaultdict[int | None, set[int]]
    blocks: defaultdict[int | None, set[int]]


class _Lobby:
    def __init__(self, user_ids: set[int], in_lobby: set[int], online: Set[int]) -> None:
        self._online = online
        self._user_ids = user_ids
        self._sections: dict[object, Json] = {}
        recent = Invitation.objects.open_or_just_closed().select_related("inviter", "invitee")
        invitations = list(recent.order_by("expires_at"))
        self._own_invitations: defaultdict[int | None, list[Invitation]] = defaultdict(list)
        for invitation in invitations:
            self._own_invitations[invitation.inviter_id].append(invitation)
            if invitation.invitee_id and invitation.is_open:
                self._own_invitations[invitation.invitee_id].append(invitation)
        self._listed = [
            each
            for each in invitations
            if each.audience == Invitation.Audience.ANYONE and each.is_open
        ]
        self._own_games = _games_of(in_lobby)
        self._turns = notices.waiting_games_by_user(user_ids)
        seeks = list(Seek.objects.filter(game=None).values_list("user", "setting", "seen_at"))
        self._seeks: dict[int | None, str] = {user_id: setting for user_id, setting, _ in seeks}
        paused_before = timestamps.now_ms() - PAUSED_AFTER_MS
        self._waiting = Counter(setting for _, setting, seen_at in seeks if seen_at > paused_before)

    def view_for(self, reader: Reader) -> Json:
        games, invitations = self._own_games[reader.user_id], self._own_invitations[reader.user_id]
        awaited = [each.get_absolute_url() for each in invitations if each.is_open]
        own_notices = notices.for_user(reader.user_id, self._turns[reader.user_id], invitations)
        view: Json = {
            "own_games": [own.game.get_absolute_url() for own in games],
            "awaited": [*awaited, WAITING_PAGE] if reader.user_id in self._seeks else awaited,
            "setting": self._seeks.get(reader.user_id),
            "notices": [notice for notice in own_notices if notice["url"] != reader.page],
        }
        if reader.page != LOBBY_PAGE:
            return view
        context = {"games": games, "invitations": invitations, "me": reader.user_id}
        mine = render_to_string("lobby/mine.html", context) if games or invitations else ""
        return view | self._sections_for(reader) | {"mine": mine}

    def _sections_for(self, reader: Reader) -> Json:
        """Renders the shared sections, once for all readers who follow and block alike."""
        shared = self._shared
        followed = frozenset(shared.follows[reader.user_id] & shared.present)
        inviters = {invitation.inviter_id for invitation in self._listed}
        blocked = frozenset(
            shared.blocks[reader.user_id] & inviters
            | {inviter for inviter in inviters if reader.user_id in shared.blocks[inviter]}
        )
        key = reader.language, followed, blocked
        if key not in self._sections:
            players = sorted(shared.players, key=lambda player: player.pk not in followed)
            offered = sorted(
                (each for each in self._listed if each.inviter_id not in blocked),
                key=lambda each: (
                    each.inviter_id not in followed,
                    each.inviter_id not in shared.present,
                ),
            )[:MAX_INVITATIONS_LISTED]
            context = {
                "present": shared.present,
                "followed": followed,
                "players": players[:MAX_PLAYERS_LISTED],
                "invitations": [
                    (each, shared.ratings.get((each.inviter_id, each.variant))) for each in offered
                ],
                "games": shared.games,
                "settings": [(name, each, self._waiting[name]) for name, each in PRESETS.items()],
            }
            self._sections[key] = {
                name: render_to_string(f"lobby/{name}.html", context) for name in SECTIONS
            }
        return self._sections[key]

    @cached_property
    def _shared(self) -> _SharedData:
        present = self._user_ids | set(self._online)
        players = User.objects.filter(pk__in=present).only("nick").order_by("is_guest", "nick_key")
        games = Game.objects.running().filter(is_private=False).with_players()
        inviters = {each.inviter_id for each in self._listed}
        ratings = Rating.objects.filter(user__in=inviters)
        return _SharedData(
            present=present,
            players=list(players),
            games=list(games.order_by("-started_at")[:MAX_GAMES_LISTED]),
            ratings={(rating.user_id, rating.variant): rating for rating in ratings},
            follows=Relationship.objects.by_owner(Relationship.Kind.FOLLOWS, self._user_ids),
            blocks=Relationship.objects.by_owner(
                Relationship.Kind.BLOCKS, self._user_ids | inviters
            ),
        )


def _games_of(user_ids: set[int]) -> defaultdict[int | None, list[OwnGame]]:
    seats = Seat.objects.filter(user__in=user_ids, ended_at=None)
    games = Game.objects.running().filter(pk__in=seats.values("game")).with_players()
    found: defaultdict[int | None, list[OwnGame]] = defaultdict(list)
    for game in games.order_by("started_at"):
        for seat, opponent in (game.sides, game.sides[::-1]):
            if seat.user_id:
                found[seat.user_id].append(OwnGame(game, opponent, seat.colour == game.to_move))
    for own_games in found.values():
        own_games.sort(key=lambda own: not own.is_my_turn)
    return found
