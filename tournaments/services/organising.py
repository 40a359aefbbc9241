"""What organisers and staff do. All of it goes into the tournament's public log."""

from datetime import datetime
from operator import attrgetter

from django.db import transaction
from django.utils import timezone

from accounts import rate_limits
from accounts.models import User
from accounts.pupils import NotForPupils
from games.models import Game
from games.play.locking import lock_games
from games.signals import records_changed
from kropki.results import Ending
from kropki.results import Result as GameResult
from runtime import timestamps
from tournaments import notifications, seasons
from tournaments.formats.results import Format, Result
from tournaments.models import MAX_PLAYERS, Entry, Pace, Pairing, State, Tournament, schedule_of
from tournaments.refusals import TournamentRefusal
from tournaments.services import (
    appointments,
    draws,
    entries,
    lifecycle,
    results,
    rounds,
    starts,
    tallies,
)

MAX_ORGANISERS = 10
MAX_WEEKLY = 7
"""Of one club. Each makes a tournament a week, which no daily limit counts."""


@transaction.atomic
def create(organiser: User, tournament: Tournament) -> Tournament:
    _check_may_create(organiser)
    if club := tournament.club:
        if not club.is_led_by(organiser.pk):
            raise TournamentRefusal("not-leader")
        if club.is_class:
            tournament.is_closed = tournament.is_private = tournament.is_for_club = True
            tournament.team_size = None
        if tournament.weekly_zone:
            _check_room_for_weekly(tournament)
    tournament.save(force_insert=True)
    if not club:
        tournament.organisers.add(organiser)
    tournament.log.create(kind="created", actor=organiser)
    if tournament.rival:
        leaders = tournament.rival.leaders().values_list("pk", flat=True)
        notifications.tell(tournament, leaders, "challenged", actor_id=organiser.pk)
    return tournament


@transaction.atomic
def start(tournament_id: str, organiser: User, now: datetime) -> None:
    """Begins the tournament, or the next round without its break."""
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser)
    if tournament.state == State.OPEN:
        if tournament.awaits_last_season:
            raise TournamentRefusal("season-not-over")
        lifecycle.begin(tournament, now, organiser)
        return
    is_in_play = tournament.format == Format.ARENA or tournament.pairings.filter(result="").exists()
    if is_in_play and not tournament.is_held(now):
        raise TournamentRefusal("round-in-play")
    tournament.next_round_at, tournament.held_until = None if is_in_play else now, None
    tournament.save()
    if not tournament.is_on_paper:
        tournament.log.create(kind="released" if is_in_play else "hurried", actor=organiser)


def start_at_once(tournament_id: str, organiser: User) -> None:
    """Also draws the round. The leader would in a moment, but the answer should show it.

    Of many games it starts only the first, since the leader takes turns with moves for the rest.
    """
    start(tournament_id, organiser, timezone.now())
    rounds.draw(tournament_id, timezone.now())
    starts.start_batch(tournament_id, timezone.now(), {}, timezone.now)


@transaction.atomic
def set_limits(tournament_id: str, organiser: User, limits: dict[str, object]) -> None:
    """They hold for those who join from now on, and those on rating for everyone at the start."""
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser)
    if Tournament.objects.filter(pk=tournament.pk).exclude(**limits).update(**limits):
        tournament.log.create(kind="limits", actor=organiser)


@transaction.atomic
def set_options(tournament_id: str, organiser: User, options: dict[str, object]) -> None:
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser)
    chosen = {name: options[name] for name in tournament.options_to_choose}
    if Tournament.objects.filter(pk=tournament.pk).exclude(**chosen).update(**chosen):
        tournament.log.create(kind="options", actor=organiser)


@transaction.atomic
def approve(tournament_id: str, organiser: User, entry_id: int) -> None:
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser)
    entry = entries.find(tournament, entry_id)
    if not tournament.takes_entries:
        raise TournamentRefusal("entries-closed")
    if entry.status == Entry.Status.REQUESTED:
        entries.admit(tournament, entry)
        tournament.log.create(kind="approved", actor=organiser, **entry.log_subject)
        notifications.tell(tournament, [entry.user_id], "approved")


@transaction.atomic
def remove(tournament_id: str, organiser: User, entry_id: int, now: datetime) -> None:
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser)
    entry = entries.find(tournament, entry_id)
    entries.check_own_side(tournament, entry, organiser)
    if entry.status != Entry.Status.REMOVED:
        results.withdraw(entry, Entry.Status.REMOVED, now)
        tournament.log.create(kind="removed", actor=organiser, **entry.log_subject)
        notifications.tell(tournament, [entry.user_id], "removed")


@transaction.atomic
def add_organiser(tournament_id: str, organiser: User, member: User) -> None:
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser, even_if_over=True)
    if tournament.is_closed:
        raise TournamentRefusal("teachers-organise")
    if member.is_guest or member.is_banned or member.is_pupil:
        raise TournamentRefusal("organiser-not-member")
    if tournament.organisers.count() >= MAX_ORGANISERS:
        raise TournamentRefusal("too-many-organisers", count=MAX_ORGANISERS)
    if not tournament.is_organised_by(member):
        tournament.organisers.add(member)
        tournament.log.create(kind="organiser", actor=organiser, subject=member)


@transaction.atomic
def remove_organiser(tournament_id: str, organiser: User, member: User) -> None:
    """Takes back an appointment of one's own, or steps down."""
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser, even_if_over=True)
    if not tournament.organisers.contains(member):
        return
    if member not in dismissible_by(tournament, organiser):
        raise TournamentRefusal("organiser-stays")
    tournament.organisers.remove(member)
    tournament.log.create(kind="not-organiser", actor=organiser, subject=member)


def dismissible_by(tournament: Tournament, organiser: User) -> list[User]:
    """Those who were added later than this organiser, and so long as one is left, themselves."""
    rows = Tournament.organisers.through.objects.filter(tournament=tournament).order_by("pk")
    in_order = [row.user for row in rows.select_related("user")]
    if organiser not in in_order:
        # A leader of its club, who ranks above them all.
        return in_order
    others = User.objects.filter(pk__in=tournament.organiser_ids() - {organiser.pk})
    has_others = others.filter(is_banned=False).exists()
    return in_order[in_order.index(organiser) + (not has_others) :]


@transaction.atomic
def move_deadline(tournament_id: str, organiser: User, time: datetime, now: datetime) -> None:
    """Moves the start, the end of a hold or of an arena, or the deadline of a round."""
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser)
    if time <= now:
        raise TournamentRefusal("time-has-passed")
    rate_limits.hit("invitations", str(organiser.pk))
    if tournament.state == State.OPEN:
        tournament.starts_at = time
    elif tournament.is_held(now):
        tournament.held_until = time
    elif tournament.pace == Pace.APPOINTMENT:
        appointments.set_deadline(tournament, time, now)
    elif tournament.format == Format.ARENA:
        tournament.deadline = time
    else:
        raise TournamentRefusal("no-deadline")
    tournament.save()
    tournament.log.create(kind="moved", actor=organiser, data={"moment": time.isoformat()})
    notifications.tell_of_new_time(tournament, "moved", time)


@transaction.atomic
def correct(
    tournament_id: str, organiser: User, pairing_id: int, result: Result, now: datetime
) -> None:
    """Sets a pairing's result. A game in play is aborted, and a finished one stays as it is."""
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser, even_if_over=True)
    pairings = tournament.pairings.exclude(red=None).filter(pk=pairing_id)
    if tournament.state == State.CANCELLED or not (seen := pairings.first()):
        raise TournamentRefusal("event-over" if tournament.is_over else "not-playing")
    # The game before its pairing, as a game that is ending locks them.
    with lock_games([seen.game_id] if seen.game_id else [], timestamps.from_datetime(now)) as games:
        pairing = pairings.select_for_update().get()
        if pairing.game_id != seen.game_id:
            raise TournamentRefusal("game-just-begun")
        if pairing.result == result:
            return
        pairings.update(result=result, decided_at=pairing.decided_at or now)
        for locked in games.values():
            if not locked.state.is_over:
                # Or an organiser could save their own rating from a lost game.
                if pairing.entry_of(organiser.pk):
                    raise TournamentRefusal("own-game")
                locked.end(GameResult(Ending.ABORTED))
    if tournament.format == Format.ARENA:
        tallies.recount(*(entry.pk for entry in pairing.entries))
    change = {"before": pairing.result, "after": result}
    tournament.log.create(kind="corrected", actor=organiser, pairing=pairing, data=change)
    notifications.tell_pairs([pairing], "corrected", key=f"{pairing.pk} {result}")
    _follow_correction(tournament, pairing, now)


def _follow_correction(tournament: Tournament, pairing: Pairing, now: datetime) -> None:
    draws.redraw_bracket(tournament, pairing.round, now)
    if tournament.state == State.FINISHED:
        schedule = schedule_of(tournament)
        # The final may now be a tie, or have another player.
        if schedule.bracket() and schedule.has_next_round():
            lifecycle.reopen(tournament)
        else:
            lifecycle.store_places(tournament)
    elif tournament.is_on_paper:
        lifecycle.finish_on_paper(tournament, now)


@transaction.atomic
def cancel(tournament_id: str, organiser: User, now: datetime) -> None:
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser)
    lifecycle.cancel(tournament, now, "cancelled", organiser)


@transaction.atomic
def next_season(tournament_id: str, organiser: User) -> Tournament:
    """Opens a league's next season, and enters the players who stayed to the end of the last."""
    last = lifecycle.lock_as_organiser(tournament_id, organiser, even_if_over=True)
    if last.format != Format.LEAGUE or last.state != State.FINISHED:
        raise TournamentRefusal("season-not-over")
    if made := Tournament.objects.filter(previous=last).first():
        return made
    _check_may_create(organiser)
    season = lifecycle.copy_of(last, season=last.season + 1)
    season.log.create(kind="created", actor=organiser)
    earned = [entry for division in seasons.earned_in(last) for entry in division]
    kept = "user_id", "name", "rating", "club_id", "team", "is_unconfirmed"
    carried = Entry.objects.bulk_create(
        Entry(tournament=season, previous=entry, **{name: getattr(entry, name) for name in kept})
        for entry in sorted(earned, key=attrgetter("seed"))
        if _is_carried_over(last, entry)
    )
    notifications.tell(season, [entry.user_id for entry in carried], "season")
    return season


def _is_carried_over(season: Tournament, entry: Entry) -> bool:
    if (user := entry.user) is None:
        return bool(entry.name)
    # Outside the class, a teacher enters pupils for each season anew.
    is_barred = user.is_banned or entry.pupil_number or (user.is_bot and not season.allows_bots)
    return not is_barred and entries.belongs(season, entry)


@transaction.atomic
def move_to_division(
    tournament_id: str, organiser: User, entry_id: int, division: int | None
) -> None:
    """Puts a player in a division, counted from 1, or with None back where they would have been."""
    season = lifecycle.lock_as_organiser(tournament_id, organiser)
    if season.format != Format.LEAGUE or season.state != State.OPEN:
        raise TournamentRefusal("divisions-fixed")
    entry, group = entries.find(season, entry_id), None if division is None else division - 1
    if entry.assigned_group == group:
        return
    season.entries.filter(pk=entry.pk).update(assigned_group=group)
    if group is not None:
        players = dict(enumerate(seasons.planned(season))).get(group, [])
        most = MAX_PLAYERS[Format.ROUND_ROBIN]
        if entry not in players or len(players) > most:
            raise TournamentRefusal("division-size", count=most)
    season.log.create(
        kind="division" if division else "division-undone",
        actor=organiser,
        data={"division": division},
        **entry.log_subject,
    )


@transaction.atomic
def set_weekly(tournament_id: str, user: User, zone: str) -> None:
    """Makes a tournament recur at its hour in that zone, or with no zone stops that."""
    tournament = lifecycle.lock(tournament_id)
    if not (user.is_staff or (tournament.club and tournament.club.is_led_by(user.pk))):
        raise TournamentRefusal("not-leader" if tournament.club else "not-staff")
    if not tournament.can_repeat:
        raise TournamentRefusal("needs-start-time")
    if zone and not user.is_staff:
        _check_room_for_weekly(tournament)
    tournament.weekly_zone = zone
    tournament.save()
    tournament.log.create(kind="weekly" if zone else "not-weekly", actor=user)


def _check_room_for_weekly(tournament: Tournament) -> None:
    weekly = Tournament.objects.filter(club=tournament.club).exclude(weekly_zone="")
    if weekly.exclude(pk=tournament.pk).count() >= MAX_WEEKLY:
        raise TournamentRefusal("too-many-weekly", count=MAX_WEEKLY)


@transaction.atomic
def take_down(tournament_id: str, moderator: User, now: datetime) -> None:
    """Cancels a tournament, and hides it and its name from all but staff. Its games stay."""
    if not moderator.is_staff:
        raise TournamentRefusal("not-staff")
    tournament = lifecycle.lock(tournament_id)
    tournament.is_taken_down, tournament.weekly_zone = True, ""
    if tournament.is_over:
        tournament.save()
        tournament.log.create(kind="taken-down", actor=moderator)
    else:
        lifecycle.cancel(tournament, now, "taken-down", moderator)
    # After the commit, since a game that is ending holds its own row and may want this one's log.
    transaction.on_commit(lambda: remove_name_from_games(tournament_id))


@transaction.atomic
def remove_name_from_games(tournament_id: str) -> None:
    games = Game.objects.filter(tournament_id=tournament_id, round__gt=0)
    games.update(tournament_name="")
    records_changed.send(Game, games=games)


def _check_may_create(organiser: User) -> None:
    if organiser.is_pupil:
        raise NotForPupils
    if organiser.is_muted:
        raise TournamentRefusal("cannot-organise")
    rate_limits.hit("tournaments", str(organiser.pk))
