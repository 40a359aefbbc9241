"""A member's days off, during which their correspondence clocks stand still."""

from collections.abc import Sequence
from datetime import timedelta
from math import ceil

from django.db import transaction

from accounts.models import User
from games.models import Game, Seat, Vacation
from games.play.locking import lock_games
from games.play.refusals import GameRefusal
from kropki import Colour
from runtime import timestamps

ALLOWANCE = timedelta(days=30)
"""For each calendar year. A vacation counts in the year in which it begins, by UTC."""
_DAY = timedelta(days=1)


def current(user_id: int, now: int) -> Vacation | None:
    return Vacation.objects.filter(user=user_id, ends_at__gt=timestamps.to_datetime(now)).first()


def time_left(member: User, now: int) -> timedelta:
    new_year = timestamps.to_datetime(now).replace(
        month=1, day=1, hour=0, minute=0, second=0, microsecond=0
    )
    taken = member.vacations.filter(starts_at__gte=new_year)
    return ALLOWANCE - sum((each.ends_at - each.starts_at for each in taken), timedelta())


def days_left(member: User, now: int) -> int:
    """A part of a day counts as one."""
    return ceil(time_left(member, now) / _DAY)


@transaction.atomic
def begin(member: User, days: int, now: int) -> None:
    # Locked, so that no game starts meanwhile that would miss the pause.
    User.objects.lock(member.pk)
    if current(member.pk, now):
        raise GameRefusal("on-vacation")
    if days > (left := days_left(member, now)):
        raise GameRefusal("no-vacation-left", days=left)
    starts_at = timestamps.to_datetime(now)
    ends_at = starts_at + min(days * _DAY, time_left(member, now))
    member.vacations.create(starts_at=starts_at, ends_at=ends_at)
    _pause_games(member, timestamps.from_datetime(ends_at), now)


@transaction.atomic
def end(member: User, now: int) -> None:
    """Ends a vacation early, which gives the rest of it back."""
    User.objects.lock(member.pk)
    if vacation := current(member.pk, now):
        vacation.ends_at = max(vacation.starts_at, timestamps.to_datetime(now))
        vacation.save()
        _pause_games(member, None, now)


def cover_new_games(member: User, now: int) -> None:
    if vacation := current(member.pk, now):
        _pause_games(member, timestamps.from_datetime(vacation.ends_at), now)


def on_games_started(games: Sequence[Game], now: int, **signal: object) -> None:
    pausable = [game for game in games if game.is_correspondence and not game.forbids_vacations]
    seats = [seat for game in pausable for seat in game.sides]
    user_ids, moment = {seat.user_id for seat in seats}, timestamps.to_datetime(now)
    vacations = Vacation.objects.filter(user__in=user_ids, ends_at__gt=moment)
    ends = dict(vacations.values_list("user", "ends_at"))
    if away := [(seat, ends[seat.user_id]) for seat in seats if seat.user_id in ends]:
        with lock_games({seat.game_id for seat, _ in away}, now) as locked_games:
            for seat, until in away:
                locked_games[seat.game_id].pause(
                    Colour(seat.colour), timestamps.from_datetime(until)
                )


def _pause_games(member: User, until: int | None, now: int) -> None:
    seats = Seat.objects.by_correspondence().filter(user=member, game__forbids_vacations=False)
    colours = dict(seats.values_list("game", "colour"))
    with lock_games(colours, now) as locked_games:
        for game_id, locked in locked_games.items():
            # It saves no game whose time has run out already.
            if (locked.state.deadline or 0) > now:
                locked.pause(Colour(colours[game_id]), until)
