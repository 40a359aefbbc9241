"""The part of the lobby that is the same for every reader. One worker draws it for the site."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import nsmallest
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import translation
from pydantic import BaseModel

from accounts.models import SiteSettings, User
from accounts.models.privacy import concealed_from, hiding_among
from accounts.nicks import marked
from accounts.pupils import classrooms_of
from games.lobby import showcase
from games.lobby.fragments import fragment
from games.lobby.pairing import unpaused_seeks
from games.lobby.presets import presets_among
from games.lobby.sections import REGISTERED, Item
from games.lobby.small_boards import live_board, replay_of
from games.models import Game, Invitation, Seat
from games.ratings.models import Rating
from runtime import timestamps

MAX_PLAYERS_LISTED = 200
# More than a reader is shown, since blocks hide some and following brings others forward.
MAX_INVITATIONS_DRAWN = 100

Online = Mapping[int, str]
"""Maps the id of each user who has a socket open to the nick that it was opened with."""

Row = tuple[tuple[int, ...], str]
"""An `Item`'s users, and its markup."""


class ListedPlayer(NamedTuple):
    id: int
    nick: str
    is_bot: bool
    rating: str = ""
    variant: str = ""
    """The rules of that rating: those on which they have played most."""
    game_id: str = ""
    """The public game at whose table they are."""
    opponent_id: int | None = None

    def __str__(self) -> str:
        return marked(self.nick, self.is_bot)


class Waiter(NamedTuple):
    """Someone who waits through Play now."""

    id: int
    nick: str
    """Empty if they hide their presence."""
    settings: tuple[str, ...]


class Markup(BaseModel):
    announcement: str
    lead: str
    rows: dict[str, list[Row]]
    """By the name of their list."""


class Drawing(BaseModel):
    players: dict[int, ListedPlayer]
    """By id: members first, and then guests."""
    waiting: list[Waiter]
    seated: dict[str, tuple[int, ...]]
    """The users of each game that has a board here, and of the lead."""
    lead_id: str | None
    boards: dict[str, str]
    """By game, in the order of `games`. Kept out of that list, so a move resends one board."""
    by_language: dict[str, Markup]


def draw(online: Online, languages: Iterable[str]) -> Drawing:
    now = timestamps.now_ms()
    shown = showcase.choose(now)
    lead = shown.lead
    items = {
        "games": [
            Item({"game": game, "is_lead": game == lead}, _users_of(game)) for game in shown.in_play
        ],
        "results": [Item({"game": game}, _users_of(game)) for game in shown.results],
        **{name: read_items() for name, read_items in REGISTERED.items()},
    }
    invitations = _invitations(online)
    context = {
        "announcement": SiteSettings.current().announcement,
        "game": lead,
        "is_featured": lead and lead.pk == shown.featured_id,
        "replay": replay_of(lead) if lead and lead.ended_at else None,
    }
    by_language = {}
    for language in languages:
        with translation.override(language):
            rows = {name: _rows(name, each) for name, each in items.items()}
            rows |= {name: _invitation_rows(each, language) for name, each in invitations.items()}
            by_language[language] = Markup(
                announcement=render_to_string("lobby/announcement.html", context),
                lead=render_to_string("lobby/lead.html", context),
                rows=rows,
            )
    boards = {game.pk: live_board(game, game.seq, is_lead=game == lead) for game in shown.in_play}
    return Drawing(
        players=_players(online),
        waiting=_waiting(now),
        seated={game.pk: _users_of(game) for game in filter(None, [*shown.in_play, lead])},
        lead_id=lead.pk if lead else None,
        boards=boards,
        by_language=by_language,
    )


def _users_of(game: Game) -> tuple[int, ...]:
    return tuple(seat.user_id for seat in game.sides if seat.user_id)


def _waiting(now: int) -> list[Waiter]:
    rows = unpaused_seeks(now).order_by("since").values_list("user", "user__nick", "ratings")
    hiding = hiding_among([pk for pk, *_ in rows])
    return [
        Waiter(pk, "" if pk in hiding else nick, presets_among(ratings))
        for pk, nick, ratings in rows
    ]


def _rows(name: str, items: list[Item]) -> list[Row]:
    template = f"lobby/{name}_row.html"
    return [(item.user_ids, render_to_string(template, item.context)) for item in items]


def _invitation_rows(items: list[Item], language: str) -> list[Row]:
    return [(item.user_ids, fragment("invitation_row", language, **item.context)) for item in items]


def _players(online: Online) -> dict[int, ListedPlayer]:
    def order(user_id: int) -> tuple[bool, str]:
        return online[user_id].startswith("*"), online[user_id].casefold()

    # More than are listed, so that a school's pupils do not crowd out those who are shown.
    first = nsmallest(5 * MAX_PLAYERS_LISTED, online, key=order)
    pupils = classrooms_of(first)
    ids = [pk for pk in first if pk not in pupils][:MAX_PLAYERS_LISTED]
    played = Rating.objects.filter(user__in=ids, games__gt=0).order_by("games", "variant")
    ratings = {rating.user_id: (str(rating), rating.variant) for rating in played}
    seats = Seat.objects.listed().live().filter(user__in=ids, away_since=None)
    games = Game.objects.filter(pk__in=list(seats.values_list("game", flat=True)))
    sides = games.unconcealed_from(None).order_by("started_at").values_list("pk", "seats__user")
    seated = defaultdict(list)
    for game_id, user_id in sides:
        seated[game_id].append(user_id)
    tables = {
        user_id: (game_id, next(each for each in seated[game_id] if each != user_id))
        for user_id, game_id in seats.order_by("pk").values_list("user", "game")
        if game_id in seated
    }
    # The nicks are read again, because a guest may have signed up since their socket opened.
    shown = User.objects.filter(~concealed_from(None), pk__in=ids)
    listed = shown.order_by("is_guest", "nick_key")
    return {
        pk: ListedPlayer(pk, nick, is_bot, *ratings.get(pk, ("", "")), *tables.get(pk, ("", None)))
        for pk, nick, is_bot in listed.values_list("pk", "nick", "is_bot")
    }


def _invitations(online: Online) -> dict[str, list[Item]]:
    """The live ones with those whose inviter is online first, and the others newest first."""
    to_anyone = Invitation.objects.listed().open().select_related("inviter")
    rows = to_anyone.filter(days=0).order_by("expires_at").values_list("pk", "inviter")
    # Whoever hides their presence is never shown to be away, which would tell when they are not.
    inviters = {inviter_id for _, inviter_id in rows}
    here = {pk for pk in inviters if pk in online} | hiding_among(inviters)
    chosen = nsmallest(MAX_INVITATIONS_DRAWN, rows, key=lambda row: row[1] not in here)
    by_id = Invitation.objects.select_related("inviter").in_bulk([pk for pk, _ in chosen])
    live = [by_id[pk] for pk, _ in chosen if pk in by_id]
    others = to_anyone.filter(days__gt=0).order_by("-expires_at")[:MAX_INVITATIONS_DRAWN]
    rated = Rating.objects.filter(user__in=[each.inviter_id for each in (*live, *others)])
    ratings = {(rating.user_id, rating.variant): str(rating) for rating in rated}

    def item(invitation: Invitation) -> Item:
        context = {
            "invitation": invitation,
            "nick": str(invitation.inviter),
            "rating": ratings.get((invitation.inviter_id, invitation.variant)),
            "is_away": not (invitation.is_correspondence or invitation.inviter_id in here),
        }
        return Item(context, (invitation.inviter_id,))

    return {"invitations": [*map(item, live)], "correspondence_invitations": [*map(item, others)]}
