"""Pairs an arena's waiting players. It reads their tallies, and never the games behind them."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet

from tournaments.formats import arena
from tournaments.formats.results import Format, Meeting
from tournaments.models import Entry, Pairing, State, StoredTally, Tournament
from tournaments.presence import BOTS, Presence
from tournaments.services import draws, lifecycle, other_games

REPEAT_AFTER = timedelta(seconds=10)
"""While others are playing, two who have just met wait this long for another opponent."""


def waiting(
    arenas: QuerySet[Tournament], now: datetime, presence: Presence
) -> dict[str, list[int]]:
    """The free players' entries, by seed, in each of the arenas that has two or more."""
    rooms = {
        room.removeprefix("tournament-"): user_ids
        for room, user_ids in presence.items()
        if room.startswith("tournament-")
    }
    bots = presence.get(BOTS, set())
    if not (rooms or bots):
        return {}
    may_be_here = Q(tournament__in=rooms, user__in=set().union(*rooms.values())) | Q(user__in=bots)
    active = Entry.objects.filter(
        may_be_here, status=Entry.Status.ACTIVE, tournament__in=_pairing(arenas, now)
    )
    idle = active.exclude(user__in=other_games.busy_user_ids()).order_by("seed")
    here = {
        pk: arena_id
        for pk, arena_id, user_id in idle.values_list("pk", "tournament", "user")
        if user_id in bots or user_id in rooms[arena_id]
    }
    undecided = Pairing.objects.filter(tournament__in=set(here.values()), result="")
    paired = {pk for pair in undecided.values_list("blue", "red") for pk in pair}
    free: defaultdict[str, list[int]] = defaultdict(list)
    for pk, arena_id in here.items():
        if pk not in paired:
            free[arena_id].append(pk)
    return {arena_id: entry_ids for arena_id, entry_ids in free.items() if len(entry_ids) > 1}


def draw(tournament_id: str, now: datetime, presence: Presence) -> list[Meeting]:
    """Pairs whoever is waiting. It locks and stores nothing."""
    own = Tournament.objects.filter(pk=tournament_id)
    # Read first, so that `store` refuses the draw if any other was stored while it was made.
    tournament = _pairing(own, now).only("round", "created_at").first()
    if not tournament or not (free := waiting(own, now, presence).get(tournament_id)):
        return []
    stored = StoredTally.objects.of(free)
    free.sort(key=lambda pk: stored[pk].free_since or tournament.created_at)
    others_play = tournament.pairings.filter(result="").exists()
    may_repeat = {
        pk
        for pk in free
        if not others_play or abs(now - (stored[pk].free_since or now)) >= REPEAT_AFTER
    }
    tallies = {pk: each.tally for pk, each in stored.items()}
    return arena.pair(free, tallies, tournament.round + 1, may_repeat)


@transaction.atomic
def store(tournament_id: str, meetings: list[Meeting], now: datetime) -> None:
    """Stores a draw, but for the pairs in which someone has paused or left since."""
    tournament = lifecycle.lock(tournament_id)
    is_next = meetings[0].round == tournament.round + 1
    if not (is_next and _pairing(Tournament.objects.filter(pk=tournament_id), now).exists()):
        return
    drawn = Entry.objects.filter(pk__in=[pk for each in meetings for pk in each.players])
    active = set(drawn.filter(status=Entry.Status.ACTIVE).values_list("pk", flat=True))
    if kept := [each for each in meetings if active.issuperset(each.players)]:
        draws.store(tournament, kept, set(), now)


def _pairing(tournaments: QuerySet[Tournament], now: datetime) -> QuerySet[Tournament]:
    return tournaments.filter(format=Format.ARENA, state=State.RUNNING, deadline__gt=now)
