"""The part of the lobby that is the same for every reader. One worker draws it for the site."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from heapq import nsmallest
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import translation
from pydantic import BaseModel

from accounts.models import User
from games.lobby.pairing import PAUSED_AFTER_MS
from games.lobby.presets import PRESETS
from games.models import Game, Invitation, Seek
from games.ratings.models import Rating
from runtime import timestamps

MAX_PLAYERS_LISTED = 200
# More than a reader is shown, since blocks hide some and following brings others forward.
MAX_INVITATIONS_DRAWN = 100
MAX_GAMES_LISTED = 30

Online = Mapping[int, str]
"""Maps the id of each user who has a socket open to the nick that it was opened with."""


class ListedPlayer(NamedTuple):
    nick: str
    is_bot: bool


class Markup(BaseModel):
    settings: str
    games: str
    invitation_rows: list[tuple[int, str]]
    """Each with its inviter's id. Those whose inviter is online come first."""
    slow_invitation_rows: list[tuple[int, str]] = []
    """The same for correspondence games, newest first."""


class Drawing(BaseModel):
    players: dict[int, ListedPlayer]
    """By id: members first, and then guests."""
    by_language: dict[str, Markup]


def draw(online: Online, languages: Iterable[str]) -> Drawing:
    running = Game.objects.live().filter(is_private=False).with_players()
    games = list(running.order_by("-started_at")[:MAX_GAMES_LISTED])
    invitations, slow_invitations = _invitations(online), _slow_invitations()
    ratings = {
        (rating.user_id, rating.variant): rating
        for rating in Rating.objects.filter(
            user__in=[each.inviter_id for each in (*invitations, *slow_invitations)]
        )
    }
    seeks = Seek.objects.filter(game=None, seen_at__gt=timestamps.now_ms() - PAUSED_AFTER_MS)
    waiting = Counter(seeks.values_list("setting", flat=True))
    settings = [(name, preset, waiting[name]) for name, preset in PRESETS.items()]

    def row(invitation: Invitation) -> tuple[int, str]:
        rating = str(ratings.get((invitation.inviter_id, invitation.variant), ""))
        is_away = not invitation.days and invitation.inviter_id not in online
        nick, language = str(invitation.inviter), translation.get_language()
        return invitation.inviter_id, _row(invitation, rating, is_away, nick, language)

    by_language = {}
    for language in languages:
        with translation.override(language):
            by_language[language] = Markup(
                settings=render_to_string("lobby/settings.html", {"settings": settings}),
                games=render_to_string("lobby/games.html", {"games": games}),
                invitation_rows=[*map(row, invitations)],
                slow_invitation_rows=[*map(row, slow_invitations)],
            )
    return Drawing(players=_players(online), by_language=by_language)


# The nick and the language are among the arguments only as parts of the cache's key.
@lru_cache(maxsize=2048)
def _row(invitation: Invitation, rating: str, is_away: bool, nick: str, language: str) -> str:
    context = {"invitation": invitation, "rating": rating, "is_away": is_away}
    return render_to_string("lobby/invitation_row.html", context)


def _players(online: Online) -> dict[int, ListedPlayer]:
    def order(user_id: int) -> tuple[bool, str]:
        return online[user_id].startswith("*"), online[user_id].casefold()

    # The nicks are read again, because a guest may have signed up since their socket opened.
    listed = User.objects.filter(pk__in=nsmallest(MAX_PLAYERS_LISTED, online, key=order))
    rows = listed.order_by("is_guest", "nick_key").values_list("pk", "nick", "is_bot")
    return {pk: ListedPlayer(nick, is_bot) for pk, nick, is_bot in rows}


def _invitations(online: Online) -> list[Invitation]:
    to_anyone = Invitation.objects.open().filter(audience=Invitation.Audience.ANYONE, days=0)
    rows = to_anyone.order_by("expires_at").values_list("pk", "inviter")
    chosen = nsmallest(MAX_INVITATIONS_DRAWN, rows, key=lambda row: row[1] not in online)
    found = Invitation.objects.select_related("inviter").in_bulk([pk for pk, _ in chosen])
    return [found[pk] for pk, _ in chosen if pk in found]


def _slow_invitations() -> list[Invitation]:
    to_anyone = Invitation.objects.open().filter(audience=Invitation.Audience.ANYONE, days__gt=0)
    return list(to_anyone.select_related("inviter").order_by("-expires_at")[:MAX_INVITATIONS_DRAWN])
