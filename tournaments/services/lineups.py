"""Whom a leader enters: a teacher's pupils in any tournament, and a club's team in a match."""

from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from accounts import rate_limits
from accounts.models import Club, User
from tournaments import notifications, seasons, teams
from tournaments.models import Entry, State, Tournament
from tournaments.refusals import TournamentRefusal
from tournaments.services import entries, lifecycle

Status = Entry.Status


def clubs_of(tournament: Tournament, leader: User) -> list[Club]:
    """Those from which the leader picks players for it."""
    led = Club.objects.led_by(leader.pk).order_by("name", "pk")
    return [*filter(tournament.takes_lineup_of, led)]


def candidates(tournament: Tournament, club: Club) -> QuerySet[User]:
    people = club.members().filter(is_guest=False, is_bot__in={False, tournament.allows_bots})
    return people.filter(classroom=club) if club.is_class else people


def entered(tournament: Tournament, club: Club) -> QuerySet[Entry]:
    found = tournament.entries.select_related("user")
    if tournament.is_team_match:
        return found.filter(side=tournament.sides.index(club))
    return found.filter(user__classroom=club)


@transaction.atomic
def enter(
    tournament_id: str, leader: User, club: Club, user_ids: Collection[int], code: str = ""
) -> list[User]:
    """Returns those who stay out: for their rating, or since an organiser has removed them."""
    tournament = _lock(tournament_id, leader, club)
    is_organiser = tournament.is_organised_by(leader)
    if not (tournament.takes_entries or (is_organiser and tournament.takes_names)):
        raise TournamentRefusal("entries-closed")
    entries.check_admits(tournament, leader, code)
    if tournament.entries.filter(user=leader, status=Status.REMOVED).exists():
        raise TournamentRefusal("removed")
    rate_limits.hit("invitations", str(leader.pk))
    side = tournament.sides.index(club) if tournament.is_team_match else None
    users = candidates(tournament, club).filter(pk__in=user_ids).order_by("pk")
    known = {entry.user_id: entry for entry in tournament.entries.filter(user__in=users)}
    new = [
        Entry(tournament=tournament, user=user, club=club, side=side, status=Status.REQUESTED)
        for user in users
        if user.pk not in known
    ]
    seasons.by_rating(tournament, new)
    fitting = [entry for entry in new if tournament.accepts_rating(entry.rating)]
    entries.check_room(tournament, side, len(fitting))
    back = [entry for entry in known.values() if entry.status == Status.WITHDRAWN]
    for entry in fitting + back:
        if entry.pk or is_organiser or not tournament.needs_approval:
            entries.admit(tournament, entry)
            notifications.tell(tournament, {entry.user_id} - {leader.pk}, "entered")
        else:
            entry.save()
            notifications.tell_of_request(tournament, entry)
    removed = [entry for entry in known.values() if entry.status == Status.REMOVED]
    outside = [entry for entry in new if entry.pk is None]
    return [entry.user for entry in outside + removed if entry.user]


@transaction.atomic
def withdraw(
    tournament_id: str, leader: User, club: Club, entry_ids: Collection[int], now: datetime
) -> None:
    tournament = _lock(tournament_id, leader, club)
    for entry in entered(tournament, club).filter(pk__in=entry_ids):
        # The log of an open tournament does not say whose pupils they are.
        entries.take_out(tournament, entry, now, leader if club in tournament.sides else None)


@transaction.atomic
def move(tournament_id: str, leader: User, club: Club, entry_id: int, board: int) -> None:
    """Puts a player on a board, counted from 1. The others keep their order."""
    match = _lock_open_match(tournament_id, leader, club)
    team = teams.planned(match)[match.sides.index(club)]
    if (entry := entries.find(match, entry_id)) not in team:
        raise TournamentRefusal("not-playing")
    team.insert(board - 1, team.pop(team.index(entry)))
    for number, each in enumerate(team, 1):
        match.entries.filter(pk=each.pk).update(board=number)
    match.revise()


@transaction.atomic
def order_by_rating(tournament_id: str, leader: User, club: Club) -> None:
    match = _lock_open_match(tournament_id, leader, club)
    entered(match, club).update(board=None)
    match.revise()


def _lock(tournament_id: str, leader: User, club: Club) -> Tournament:
    tournament = lifecycle.lock(tournament_id)
    if club not in clubs_of(tournament, leader):
        raise TournamentRefusal("not-leader")
    if tournament.is_over:
        raise TournamentRefusal("event-over")
    return tournament


def _lock_open_match(tournament_id: str, leader: User, club: Club) -> Tournament:
    match = _lock(tournament_id, leader, club)
    if not match.is_team_match or match.state != State.OPEN:
        raise TournamentRefusal("boards-fixed")
    return match
