"""The public pages, for search engines. Profiles, studies and private games are left out."""

from datetime import datetime

from django.contrib.sitemaps import Sitemap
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
            *("tournaments:calendar", "players:leaderboard", "bots:online"),
            *("about", "players:privacy", "api-docs"),
        ]

    def location(self, item: str) -> str:
        return reverse(item)


class GameSitemap(Sitemap[Game]):
    def items(self) -> list[Game]:
        listed = Game.objects.listed().counted().exclude(ending=Ending.ABORTED)
        return list(listed.only("ended_at").order_by("-ended_at", "-id")[:MAX_ITEMS])

    def lastmod(self, item: Game) -> datetime | None:
        return item.ended_at


class TournamentSitemap(Sitemap[Tournament]):
    def items(self) -> list[Tournament]:
        listed = Tournament.objects.listed().exclude(state=State.CANCELLED)
        return list(listed.only("pk").order_by("-created_at")[:MAX_ITEMS])


SITEMAPS = {"pages": PageSitemap, "games": GameSitemap, "tournaments": TournamentSitemap}
