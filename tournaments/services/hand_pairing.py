"""An organiser's change to a pairing whose game has not begun."""

from datetime import datetime
from operator import attrgetter

from django.db import transaction
from django.db.models import Q

from accounts import rate_limits
from accounts.models import User
from tournaments import notifications
from tournaments.formats import by_hand
from tournaments.formats.results import Format, Meeting, Result
from tournaments.models import Entry, Pace, Pairing, State, Tournament, schedule_of
from tournaments.refusals import TournamentRefusal
from tournaments.services import appointments, draws, entries, lifecycle


@transaction.atomic
def pair(
    tournament_id: str, organiser: User, blue_id: int, red_id: int | None, now: datetime
) -> None:
    """Makes two players meet in the latest round, or with no `red_id` gives one the bye."""
    tournament = lifecycle.lock_as_organiser(tournament_id, organiser)
    if tournament.state != State.RUNNING or not tournament.round:
        raise TournamentRefusal("nothing-drawn")
    players = [entries.find(tournament, pk) for pk in (blue_id, red_id) if pk]
    if any(entry.is_gone or entry.seed is None for entry in players):
        raise TournamentRefusal("not-playing")
    is_arena = tournament.format == Format.ARENA
    dropped, added = (_in_arena if is_arena else _in_round)(tournament, players)
    if not added:
        return
    if not all(map(_is_unplayed, dropped)):
        raise TournamentRefusal("pairing-has-begun")
    if not tournament.is_on_paper:
        rate_limits.hit("invitations", str(organiser.pk))
    moved = [entry for pairing in dropped for entry in pairing.entries if not entry.is_gone]
    stale = tournament.pairings.filter(pk__in=[each.pk for each in dropped])
    draws.delete(stale, now, "pairing-has-begun")
    gone = tournament.entries.filter(status__in=Entry.GONE).values_list("pk", flat=True)
    pairings = draws.add(tournament, sorted(added, key=attrgetter("slot")), set(gone), now)
    tournament.pairings.filter(pk__in=[each.pk for each in pairings]).update(is_by_hand=True)
    tournament.round = max(tournament.round, added[0].round)
    tournament.next_round_at = None
    tournament.save()
    wanted = next(each for each in pairings if blue_id in (each.blue_id, each.red_id))
    tournament.log.create(kind="paired" if red_id else "bye", actor=organiser, pairing=wanted)
    notifications.tell(tournament, {each.user_id for each in moved + players}, "paired", key=now)
    if tournament.pace == Pace.APPOINTMENT:
        appointments.add_to_round(tournament, pairings, now)


def _in_round(tournament: Tournament, players: list[Entry]) -> tuple[list[Pairing], list[Meeting]]:
    latest = draws.latest(tournament).with_entries().order_by("round", "table", "pk")
    drawn = {each.meeting: each for each in latest}
    red_id = players[1].pk if players[1:] else None
    if change := by_hand.pair(schedule_of(tournament), [*drawn], players[0].pk, red_id):
        return [drawn[each] for each in change.dropped], change.added
    if tournament.is_team_match:
        raise TournamentRefusal("not-opponents")
    is_bracket = any(each.stage for each in drawn)
    raise TournamentRefusal("not-in-bracket" if is_bracket else "not-in-table")


def _in_arena(tournament: Tournament, players: list[Entry]) -> tuple[list[Pairing], list[Meeting]]:
    """Whoever loses an opponent is paired again as usual."""
    active = [entry for entry in players if entry.status == Entry.Status.ACTIVE]
    if len(active) < 2 or not tournament.is_pairing_arena:
        raise TournamentRefusal("not-both-in-arena")
    undecided = tournament.pairings.filter(Q(blue__in=players) | Q(red__in=players), result="")
    if any(each.entries == players for each in undecided):
        return [], []
    return list(undecided), [Meeting(tournament.round + 1, players[0].pk, players[1].pk)]


def _is_unplayed(pairing: Pairing) -> bool:
    """Also a bye, and a game that was given away only because a player is out."""
    if pairing.result in ("", Result.BYE):
        return True
    is_forfeit = not (pairing.game_id or Result(pairing.result).was_played)
    return is_forfeit and any(entry.is_gone for entry in pairing.entries)
