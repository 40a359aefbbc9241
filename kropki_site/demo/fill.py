"""Plays the sample site's past, in order, in one transaction."""

from datetime import UTC, timedelta
from itertools import cycle
from typing import NamedTuple

from django.db import transaction

from accounts.models import SiteSettings, User
from accounts.models.token import Scope
from accounts.services import tokens
from chat.models import conversation_key
from games.history.dumps import Dump
from games.lobby import busy_hours
from games.lobby.invitations import invite
from games.lobby.presets import PRESETS
from games.models import Game
from kropki import Variant
from kropki.clock import TimeControl
from kropki_site.demo import clubs, games, learning, lesson, tournaments
from kropki_site.demo.cast import Cast
from players.models import Report
from players.services import moderation

_ANNOUNCEMENT = "Players whose nicks end in -demo, and all that they did, are sample data."
_LOBBY_CHAT = (
    "Hello! Is anyone up for a game?",
    "The puzzles are a good way to learn ladders.",
    "I have left an invitation, with three days a move.",
    "Entries for the next cup are open.",
)
_MESSAGES = (
    "Thanks for the game! Shall we play again this evening?",
    "Gladly. Follow me, and the menu shows when I am online.",
    "Good. Pools are explained at the bottom of the rules page, by the way.",
)


class HasMembers(Exception):
    pass


class Demo(NamedTuple):
    cast: Cast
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
            cast = Cast(age=timedelta(days=45))
            _play_past(cast)
            _open_lobby(cast)
            busy_hours.count_games()
            for month in Game.objects.datetimes("ended_at", "month", tzinfo=UTC):
                if may_dump and month.month != cast.today.month:
                    dumps.append(Dump(month.date()))
                    dumps[-1].write()
            return Demo(cast, tokens.create(cast.bot, "Demo", Scope.PLAY))
    except BaseException:
        for dump in dumps:
            dump.path.unlink(missing_ok=True)
        raise


def _play_past(cast: Cast) -> None:
    tournaments.finish_each(cast)
    cast.wait_until(days=25)
    games.establish_ratings(cast)
    cast.wait_until(days=3)
    tournaments.start_each(cast)
    tournaments.announce_each(cast)
    cast.wait_until(days=1)
    games.start_correspondence(cast)
    cast.wait_until(hours=5)
    for variant, opponent in zip(reversed(Variant), cast.players[2:], strict=False):
        games.play_and_chat(cast, opponent, cast.bot, variant, 15)
        learning.study(cast, game := games.play_and_chat(cast, cast.host, opponent, variant, 20))
    lesson.publish(cast, game)
    learning.try_puzzles(cast)
    clubs.announce(cast)
    clubs.teach_class(cast)
    cast.wait_until(hours=1)
    games.start_live(cast)


def _open_lobby(cast: Cast) -> None:
    SiteSettings.objects.get_or_create(defaults={"announcement": _ANNOUNCEMENT})
    for author, text in zip(cast.players, _LOBBY_CHAT, strict=False):
        cast.say(author, text, "lobby")
        cast.wait(minutes=1)
    friend = cast.players[2]
    for author, text in zip(cycle([friend, cast.host]), _MESSAGES, strict=False):
        cast.say(author, text, conversation_key(friend.pk, cast.host.pk))
        cast.wait(minutes=1)
    spammer = cast.players[-1]
    for reporter in cast.players[:2]:
        line = cast.say(spammer, "Sample spam: cheap dots for sale!", "lobby")
        subject = moderation.Subject(spammer, line=line)
        report = moderation.report(reporter, subject, Report.Reason.ABUSE, "A sample report.")
    moderation.remove_line(cast.staff, line)
    moderation.set_closed(report, is_closed=True)
    # A live invitation lasts for minutes, and one by correspondence for two weeks.
    correspondence = TimeControl.correspondence(3)
    for inviter, preset in zip(cast.players[2:], list(PRESETS.values())[1::2], strict=False):
        invite(inviter, preset.options, preset.control, is_rated=True)
        invite(inviter, preset.options, correspondence, is_rated=True)
    invite(cast.players[0], preset.options, correspondence, invitee=cast.host)
