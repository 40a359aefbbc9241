"""The public pages, for search engines. Profiles, studies and private games are left out."""

from typing import Any

from django.contrib.sitemaps import GenericSitemap, Sitemap
from django.urls import reverse

from games.models import Game
from kropki.results import Ending
from runtime.computer.availability import has_computer
from tournaments.models import State, Tournament

MAX_ITEMS = 1000
"""Of each kind, newest first, so that the file's cost does not grow with the site."""


class PageSitemap(Sitemap[str]):
    def items(self) -> list[str]:
        return [
            *("games:lobby", "games:watch", "games:history", "games:dumps"),
            *(["games:computer"] if has_computer() else []),
            *("learning:tutorial", "learning:rules", "studies:index", "puzzles:next"),
            *("tournaments:calendar", "clubs:list", "players:leaderboard", "bots:online"),
            *("about", "players:privacy", "api-docs"),
        ]

    def location(self, item: str) -> str:
        return reverse(item)


_games = Game.objects.listed().counted().exclude(ending=Ending.ABORTED).order_by("-ended_at", "-id")
_tournaments = Tournament.objects.listed().exclude(state=State.CANCELLED).order_by("-created_at")
_of_games: dict[str, Any] = {
    "queryset": _games.only("ended_at")[:MAX_ITEMS],
    "date_field": "ended_at",
}

SITEMAPS = {
    "pages": PageSitemap,
    "games": GenericSitemap(_of_games),
    "tournaments": GenericSitemap({"queryset": _tournaments.only("pk")[:MAX_ITEMS]}),
}
