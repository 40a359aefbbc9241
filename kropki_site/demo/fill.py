"""Plays the sample site's past, in order, in one transaction."""

from datetime import UTC, timedelta
from typing import NamedTuple

from django.db import transaction

from accounts.models import SiteSettings, User
from accounts.models.token import Scope
from accounts.services import tokens
from games.history.dumps import Dump
from games.lobby.invitations import invite
from games.lobby.presets import PRESETS
from games.models import Game
from kropki import Variant
from kropki.clock import TimeControl
from kropki_site.demo import events, games, learning
from kropki_site.demo.club import Club
from players.models import Report
from players.services import moderation

_ANNOUNCEMENT = "Players whose nicks end in -demo, and all that they did, are sample data."
_LOBBY_CHAT = (
    "Hello! Is anyone up for a game?",
    "The puzzles are a good way to learn ladders.",
    "I have left an invitation, with three days a move.",
    "Entries for the next cup are open.",
)


class HasMembers(Exception):
    pass


class Demo(NamedTuple):
    club: Club
    bot_token: str


def fill() -> Demo:
    """Raises `HasMembers`. Whatever it raises, it leaves the site as it was."""
    dumps: list[Dump] = []
    try:
        with transaction.atomic():
            if User.objects.filter(is_guest=False).exists():
                raise HasMembers
            # Whether guests' games go into monthly files is for the operator to decide.
            may_dump = not Game.objects.exists()
            club = Club(age=timedelta(days=45))
            _play_past(club)
            _open_lobby(club)
            for month in Game.objects.datetimes("ended_at", "month", tzinfo=UTC):
                if may_dump and month.month != club.today.month:
                    dumps.append(Dump(month.date()))
                    dumps[-1].write()
            return Demo(club, tokens.create(club.bot, "Demo", Scope.PLAY))
    except BaseException:
        for dump in dumps:
            dump.path.unlink(missing_ok=True)
        raise


def _play_past(club: Club) -> None:
    events.finish_each(club)
    club.wait_until(days=25)
    games.establish_ratings(club)
    club.wait_until(days=3)
    events.start_each(club)
    events.announce_each(club)
    club.wait_until(days=1)
    games.start_correspondence(club)
    club.wait_until(hours=5)
    for variant, opponent in zip(reversed(Variant), club.players[2:], strict=False):
        games.play_and_chat(club, opponent, club.bot, variant, 15)
        learning.study(club, games.play_and_chat(club, club.host, opponent, variant, 20))
    learning.try_puzzles(club)
    club.wait_until(hours=1)
    games.start_live(club)


def _open_lobby(club: Club) -> None:
    SiteSettings.objects.get_or_create(defaults={"announcement": _ANNOUNCEMENT})
    for author, text in zip(club.players, _LOBBY_CHAT, strict=False):
        club.say(author, text, None)
        club.wait(minutes=1)
    spammer = club.players[-1]
    for reporter in club.players[:2]:
        line = club.say(spammer, "Sample spam: cheap dots for sale!", None)
        subject = moderation.Subject(spammer, line=line)
        report = moderation.report(reporter, subject, Report.Reason.ABUSE, "A sample report.")
    moderation.remove_line(club.staff, line)
    moderation.set_closed(report, is_closed=True)
    # A live invitation lasts for minutes, and one by correspondence for two weeks.
    slow = TimeControl.by_days(3)
    for inviter, preset in zip(club.players[2:], list(PRESETS.values())[1::2], strict=False):
        invite(inviter, preset.options, preset.control, is_rated=True)
        invite(inviter, preset.options, slow, is_rated=True)
    invite(club.players[0], preset.options, slow, invitee=club.host)
