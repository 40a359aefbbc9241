"""The part of the lobby that is the same for every reader. One worker draws it for the site."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from heapq import nsmallest
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import translation
from pydantic import BaseModel

from accounts.models import SiteSettings, User
from games.lobby import sections, showcase, small_boards
from games.lobby.pairing import PAUSED_AFTER_MS
from games.lobby.presets import PRESETS
from games.models import Invitation, Seat, Seek
from games.ratings.models import Rating
from runtime import timestamps

MAX_PLAYERS_LISTED = 200
# More than a reader is shown, since blocks hide some and following brings others forward.
MAX_INVITATIONS_DRAWN = 100

Online = Mapping[int, str]
"""Maps the id of each user who has a socket open to the nick that it was opened with."""

Row = tuple[int | None, str]
"""The id of the user whose offer it is, if it is one, and the markup."""


class ListedPlayer(NamedTuple):
    nick: str
    is_bot: bool
    rating: str = ""
    variant: str = ""
    """The rules of that rating: those on which they have played most."""
    game_id: str = ""
    """The public game at whose table they are."""


class Markup(BaseModel):
    announcement: str
    lead: str
    settings: str
    rows: dict[str, list[Row]]
    """By the name of their list."""


class Drawing(BaseModel):
    players: dict[int, ListedPlayer]
    """By id: members first, and then guests."""
    waiting: list[int]
    """The ids of those who wait through Play now."""
    boards: dict[str, str]
    """By game, in the order of `games`. Kept out of that list, so a move resends one board."""
    by_language: dict[str, Markup]


def draw(online: Online, languages: Iterable[str]) -> Drawing:
    now = timestamps.now_ms()
    shown = showcase.choose(now)
    replay = small_boards.replay_of(shown.lead) if shown.lead and shown.lead.ended_at else None
    items = {
        "games": [
            sections.Item({"game": game, "is_lead": game == shown.lead}) for game in shown.in_play
        ],
        "results": [sections.Item({"game": game}) for game in shown.results],
        **{name: read_items() for name, read_items in sections.REGISTERED.items()},
    }
    invitations, correspondence_invitations = _invitations(online), _correspondence_invitations()
    ratings = {
        (rating.user_id, rating.variant): rating
        for rating in Rating.objects.filter(
            user__in=[each.inviter_id for each in (*invitations, *correspondence_invitations)]
        )
    }
    seeks = Seek.objects.filter(game=None, seen_at__gt=now - PAUSED_AFTER_MS)
    waiting = dict(seeks.values_list("user", "setting"))
    counts = Counter(waiting.values())
    context = {
        "announcement": SiteSettings.current().announcement,
        "game": shown.lead,
        "is_featured": shown.lead and shown.lead.pk == shown.featured_id,
        "replay": replay,
        "settings": [(name, preset, counts[name]) for name, preset in PRESETS.items()],
    }

    def invitation_row(invitation: Invitation) -> Row:
        rating = str(ratings.get((invitation.inviter_id, invitation.variant), ""))
        is_away = not invitation.days and invitation.inviter_id not in online
        nick, language = str(invitation.inviter), translation.get_language()
        return invitation.inviter_id, _invitation_row(invitation, rating, is_away, nick, language)

    by_language = {}
    for language in languages:
        with translation.override(language):
            by_language[language] = Markup(
                announcement=render_to_string("lobby/announcement.html", context),
                lead=render_to_string("lobby/lead.html", context),
                settings=render_to_string("lobby/settings.html", context),
                rows={
                    "invitations": [*map(invitation_row, invitations)],
                    "correspondence_invitations": [
                        *map(invitation_row, correspondence_invitations)
                    ],
                    **{name: _rows(name, each) for name, each in items.items()},
                },
            )
    boards = {
        game.pk: small_boards.live_board(game, marks_last_move=game == shown.lead)
        for game in shown.in_play
    }
    return Drawing(
        players=_players(online), waiting=sorted(waiting), boards=boards, by_language=by_language
    )


def _rows(name: str, items: list[sections.Item]) -> list[Row]:
    template = f"lobby/{name}_row.html"
    return [(item.owner_id, render_to_string(template, item.context)) for item in items]


# The nick and the language are among the arguments only as parts of the cache's key.
@lru_cache(maxsize=2048)
def _invitation_row(
    invitation: Invitation, rating: str, is_away: bool, nick: str, language: str
) -> str:
    context = {"invitation": invitation, "rating": rating, "is_away": is_away}
    return render_to_string("lobby/invitation_row.html", context)


def _players(online: Online) -> dict[int, ListedPlayer]:
    def order(user_id: int) -> tuple[bool, str]:
        return online[user_id].startswith("*"), online[user_id].casefold()

    ids = nsmallest(MAX_PLAYERS_LISTED, online, key=order)
    played = Rating.objects.filter(user__in=ids, games__gt=0).order_by("games", "variant")
    ratings = {rating.user_id: (str(rating), rating.variant) for rating in played}
    seats = Seat.objects.live().filter(user__in=ids, away_since=None, game__is_private=False)
    tables = dict(seats.order_by("pk").values_list("user", "game"))
    # The nicks are read again, because a guest may have signed up since their socket opened.
    listed = User.objects.filter(pk__in=ids).order_by("is_guest", "nick_key")
    return {
        pk: ListedPlayer(nick, is_bot, *ratings.get(pk, ("", "")), tables.get(pk, ""))
        for pk, nick, is_bot in listed.values_list("pk", "nick", "is_bot")
    }


def _invitations(online: Online) -> list[Invitation]:
    """Those whose inviter is online come first."""
    to_anyone = Invitation.objects.open().filter(audience=Invitation.Audience.ANYONE, days=0)
    rows = to_anyone.order_by("expires_at").values_list("pk", "inviter")
    chosen = nsmallest(MAX_INVITATIONS_DRAWN, rows, key=lambda row: row[1] not in online)
    found = Invitation.objects.select_related("inviter").in_bulk([pk for pk, _ in chosen])
    return [found[pk] for pk, _ in chosen if pk in found]


def _correspondence_invitations() -> list[Invitation]:
    to_anyone = Invitation.objects.open().filter(audience=Invitation.Audience.ANYONE, days__gt=0)
    return list(to_anyone.select_related("inviter").order_by("-expires_at")[:MAX_INVITATIONS_DRAWN])
