"""What else must change when an organiser wants two players to meet, so the format stays whole."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from tournaments.formats import colours, round_robin
from tournaments.formats.results import Format, Meeting, Result, bye
from tournaments.formats.schedule import Schedule


class Change(NamedTuple):
    dropped: list[Meeting]
    added: list[Meeting]


def pair(schedule: Schedule, drawn: Sequence[Meeting], blue: int, red: int | None) -> Change | None:
    """Changes the latest draw, or returns None if the format cannot. No `red` means a bye."""
    wanted = Meeting(schedule.round, blue, red, None if red else Result.BYE)
    if schedule.format is Format.TEAM_MATCH:
        return _in_team_match(schedule, drawn, wanted)
    if same := [each for each in drawn if set(each.players) == set(wanted.players)]:
        is_as_wanted = any(each.blue == blue for each in same)
        return Change([], []) if is_as_wanted else Change(same[:1], [_seated(wanted, same[0])])
    if schedule.format is Format.SWISS:
        return _in_swiss(schedule, drawn, wanted)
    if any(each.stage for each in drawn):
        return _in_bracket(schedule, drawn, wanted)
    return _in_round_robin(schedule, drawn, wanted)


def rematches(schedule: Schedule) -> list[int]:
    """Blue in each game of the latest round whose players have played each other before."""
    latest = [each for each in schedule.history if each.round == schedule.round]
    earlier = (each for each in schedule.history if each.round < schedule.round)
    met = {frozenset(each.players) for each in earlier if each.was_played}
    return [each.blue for each in latest if frozenset(each.players) in met]


def _in_swiss(schedule: Schedule, drawn: Sequence[Meeting], wanted: Meeting) -> Change:
    """Those who lose their opponents meet. One who is left over meets the bye, or gets it."""
    dropped = _of(drawn, *wanted.players)
    out = schedule.withdrawn.union(wanted.players)
    left = [player for each in dropped for player in each.players if player not in out]
    byes = [each for each in drawn if each.red is None and each.blue not in out]
    if len(left) == 1 and byes:
        dropped, left = [*dropped, byes[0]], [*left, byes[0].blue]
    if len(left) < 2:
        return Change(dropped, [wanted, *(bye(wanted.round, player) for player in left)])
    blue, red = colours.seat(left[0], left[1], 0, colours.histories_of(schedule.history))
    return Change(dropped, [wanted, Meeting(wanted.round, blue, red)])


def _in_bracket(schedule: Schedule, drawn: Sequence[Meeting], wanted: Meeting) -> Change | None:
    """Two matches exchange a player, before the first game of their stage."""
    if any(each.stage == drawn[0].stage and each not in drawn for each in schedule.history):
        return None
    byes = [each for each in drawn if each.red is None]
    dropped = _of(drawn, wanted.blue) + (_of(drawn, wanted.red) if wanted.red else byes[-1:])
    left = [player for each in dropped for player in each.players if player not in wanted.players]
    if len(dropped) < 2 or not left:
        return None
    others = Meeting(wanted.round, left[0], left[1]) if left[1:] else bye(wanted.round, left[0])
    return Change(dropped, [_seated(wanted, dropped[0]), _seated(others, dropped[1])])


def _in_round_robin(schedule: Schedule, drawn: Sequence[Meeting], wanted: Meeting) -> Change | None:
    """Everyone must still meet everyone, so the group plays a later round of its table first."""
    group = next(each for each in schedule.groups if wanted.blue in each)
    rows = round_robin.choices(group, wanted.round, schedule.history, is_double=schedule.is_double)
    for row in rows:
        if wanted in row or wanted.reversed() in row:
            added = [wanted if each == wanted.reversed() else each for each in row]
            return Change(_of(drawn, *group), added)
    return None


def _in_team_match(schedule: Schedule, drawn: Sequence[Meeting], wanted: Meeting) -> Change | None:
    """Two players of one team change boards, or a reserve takes a board."""
    home = schedule.groups[0]
    if wanted.red is None or (wanted.blue in home) == (wanted.red in home):
        return None
    change = Change([], [])
    # By correspondence both rounds are drawn together.
    for _number, of_round in groupby(drawn, attrgetter("round")):
        boards = list(of_round)
        if not (dropped := _of(boards, wanted.blue) + _of(boards, wanted.red)):
            return None
        own, other = dropped[0], dropped[-1]
        if own.players != wanted.players:
            change.dropped.extend(dict.fromkeys(dropped))
            change.added.append(_seated(wanted, own))
        if other != own:
            moved = own.opponent_of(wanted.blue)
            blue, red = (moved if each == wanted.red else each for each in other.players)
            change.added.append(other._replace(blue=blue or 0, red=red, result=None))
        wanted = wanted.reversed()
    return change


def _of(drawn: Sequence[Meeting], *players: int | None) -> list[Meeting]:
    return [each for each in drawn if not set(each.players).isdisjoint(players)]


def _seated(meeting: Meeting, place: Meeting) -> Meeting:
    return meeting._replace(round=place.round, stage=place.stage, slot=place.slot)
