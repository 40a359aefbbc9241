"""A tournament's beginning and end, and those that follow from it. Each needs it locked."""

from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from games.play.downtime import latest_outage_id
from tournaments import notifications, seasons, teams
from tournaments.formats import divisions
from tournaments.formats.results import Format
from tournaments.models import MIN_PLAYERS, Entry, State, Tournament, schedule_of
from tournaments.refusals import TournamentRefusal
from tournaments.services import bulk, results

# What the next season, or next week's tournament, does not inherit.
_OWN_FIELDS = {
    *("id", "state", "created_at", "starts_at", "ended_at", "round", "next_round_at"),
    *("deadline", "remind_at", "held_until", "previous_id", "weekly_zone", "creation_key"),
    *("timer_ends_at", "timer_left"),
}


def lock(tournament_id: str) -> Tournament:
    # Not for the key, so that a game that ends meanwhile can still write to the log.
    return Tournament.objects.select_for_update(no_key=True).get(pk=tournament_id)


def lock_as_organiser(
    tournament_id: str, organiser: User, *, even_if_over: bool = False
) -> Tournament:
    tournament = lock(tournament_id)
    if not tournament.is_organised_by(organiser):
        raise TournamentRefusal("not-organiser")
    if tournament.is_over and not even_if_over:
        raise TournamentRefusal("event-over")
    return tournament


def lock_on_paper(tournament_id: str, organiser: User) -> Tournament:
    """Names and results can be corrected after the end too."""
    tournament = lock_as_organiser(tournament_id, organiser, even_if_over=True)
    if not tournament.is_on_paper:
        raise TournamentRefusal("not-on-paper")
    return tournament


def begin(tournament: Tournament, now: datetime, organiser: User | None = None) -> None:
    """Seeds the players who are still within its limits, and has the first round drawn at once."""
    active = tournament.entries.filter(status=Entry.Status.ACTIVE).select_for_update(no_key=True)
    rated = seasons.by_rating(tournament, list(active.order_by("pk")))
    outside = [each for each in rated if not (each.name or tournament.accepts_rating(each.rating))]
    entries = [each for each in rated if each not in outside]
    if tournament.is_challenge:
        raise TournamentRefusal("not-accepted")
    if tournament.is_team_match and {entry.side for entry in entries} != {0, 1}:
        raise TournamentRefusal("empty-team")
    if len(entries) < (needed := MIN_PLAYERS[Format(tournament.format)]):
        raise TournamentRefusal("too-few-players", count=needed)
    for entry in outside:
        tournament.log.create(kind="outside", **entry.log_subject)
        notifications.tell(tournament, [entry.user_id], "outside", key=now)
        entry.delete()
    repeat_next_week(tournament)
    _seed(tournament, entries)
    tournament.state, tournament.starts_at, tournament.next_round_at = State.RUNNING, now, now
    tournament.log.create(kind="started", actor=organiser)
    if tournament.format == Format.ARENA:
        tournament.deadline = now + timedelta(minutes=tournament.arena_minutes)
        tournament.next_round_at = None
    if tournament.format == Format.SWISS and tournament.swiss_rounds >= len(entries):
        cut = {"rounds": len(entries) - 1, "planned": tournament.swiss_rounds}
        tournament.swiss_rounds = cut["rounds"]
        tournament.log.create(kind="shortened", data=cut)
    tournament.save()
    answer_requests(tournament)


def undo_start(tournament: Tournament, organiser: User) -> None:
    """Opens a tournament again, once its pairings are gone. The organiser is then to start it."""
    tournament.entries.filter(status=Entry.Status.WITHDRAWN).delete()
    tournament.entries.update(seed=None, group=0)
    tournament.swiss_rounds = tournament.planned_rounds()
    tournament.state, tournament.starts_at, tournament.held_until = State.OPEN, None, None
    tournament.save()
    tournament.log.create(kind="unstarted", actor=organiser)


def answer_requests(tournament: Tournament) -> None:
    """Declines the requests that are still open, once nobody can be let in any more."""
    requests = tournament.entries.filter(status=Entry.Status.REQUESTED)
    if not tournament.takes_entries and (user_ids := list(requests.values_list("user", flat=True))):
        requests.delete()
        tournament.log.create(kind="declined")
        notifications.tell(tournament, user_ids, "declined")


def finish(tournament: Tournament, now: datetime) -> None:
    _close(tournament, State.FINISHED, now)
    store_places(tournament)
    answer_requests(tournament)
    tournament.log.create(kind="finished")
    notifications.tell_players(tournament, "finished")


def finish_on_paper(tournament: Tournament, now: datetime) -> None:
    """Ends it with its last result. Any other round waits for an organiser to draw it."""
    is_decided = tournament.state == State.RUNNING and not tournament.pairings.unstarted().exists()
    if is_decided and not schedule_of(tournament).has_next_round():
        finish(tournament, now)


def reopen(tournament: Tournament) -> None:
    """Sets a tournament running again, if it is over."""
    if not tournament.is_over:
        return
    if Tournament.objects.filter(previous=tournament, format=Format.LEAGUE, round__gt=0).exists():
        raise TournamentRefusal("next-season-begun")
    tournament.state, tournament.ended_at = State.RUNNING, None
    tournament.last_outage_id = latest_outage_id()
    tournament.save()
    tournament.entries.update(place=None)
    # Nobody is taken out of a tournament that is over, so whoever has departed since is still in.
    departed = tournament.entries.filter(Q(user=None, name="") | Q(user__is_banned=True))
    departed.filter(seed=None).exclude(status=Entry.Status.REMOVED).delete()
    for entry in departed.exclude(status=Entry.Status.REMOVED):
        status = Entry.Status.REMOVED if entry.user_id else Entry.Status.WITHDRAWN
        results.withdraw(entry, status, timezone.now())


def cancel(tournament: Tournament, now: datetime, why: str, actor: User | None = None) -> None:
    """Games that have begun are played on, as games of no tournament's standings."""
    repeat_next_week(tournament)
    _close(tournament, State.CANCELLED, now)
    tournament.log.create(kind=why, actor=actor)
    notifications.tell_players(tournament, "cancelled")


def store_places(tournament: Tournament) -> None:
    """Awards a finished tournament's places, or awards them anew."""
    schedule = replace(schedule_of(tournament), awarded=None)
    tables = schedule.tables() if tournament.format == Format.LEAGUE else [schedule.standings()]
    places = {row.player: row.place for rows in tables for row in rows}
    entries = list(tournament.entries.exclude(seed=None).select_for_update(no_key=True))
    for entry in entries:
        entry.place = places[entry.pk]
    bulk.update(entries, "place")


def copy_of(tournament: Tournament, **changes: object) -> Tournament:
    """Stores an open tournament that follows this one, with its terms and organisers."""
    names = {field.attname for field in Tournament._meta.concrete_fields} - _OWN_FIELDS
    terms = {name: getattr(tournament, name) for name in names}
    copy = Tournament.objects.create(**terms | changes, previous=tournament)
    copy.organisers.set(tournament.organisers.all())
    return copy


def repeat_next_week(tournament: Tournament) -> None:
    if tournament.club and tournament.club.closed_at:
        tournament.weekly_zone = ""
    if (zone := tournament.weekly_zone) and tournament.starts_at:
        # In the zone, so that the hour survives a change to or from summer time.
        starts_at = tournament.starts_at.astimezone(ZoneInfo(zone)) + timedelta(weeks=1)
        # On paper it begins only when an organiser says so, which may be weeks late.
        while tournament.is_on_paper and starts_at < timezone.now():
            starts_at += timedelta(weeks=1)
        copy_of(tournament, starts_at=starts_at, weekly_zone=zone).log.create(kind="created")
        tournament.weekly_zone = ""


def _close(tournament: Tournament, state: State, now: datetime) -> None:
    tournament.state, tournament.ended_at = state, now
    tournament.next_round_at = tournament.remind_at = tournament.held_until = None
    tournament.save()


def _seed(tournament: Tournament, entries: list[Entry]) -> None:
    """The entries are given best first."""
    groups = [0] * len(entries)
    if tournament.format == Format.GROUPS:
        groups = divisions.snake(len(entries), tournament.group_size)
    elif tournament.format == Format.LEAGUE:
        divided = seasons.divisions_of(tournament, entries)
        entries = [entry for players in divided for entry in players]
        groups = [number for number, players in enumerate(divided) for _ in players]
    elif tournament.is_team_match:
        entries = [entry for team in teams.lined_up(entries) for entry in team]
        groups = [entry.side or 0 for entry in entries]
    for seed, (entry, group) in enumerate(zip(entries, groups, strict=True), 1):
        entry.seed, entry.group = seed, group
    bulk.update(entries, "rating", "seed", "group")
