"""The divisions of a league's season that has yet to begin.

They are worked out from the last season's results whenever they are asked for, and stored only at
the start. So they follow corrections, and a player who leaves and comes back loses nothing.
"""

from collections.abc import Sequence

from games.ratings.services import ratings_of
from tournaments.formats import divisions
from tournaments.models import Entry, Tournament, schedule_of


def earned_in(season: Tournament) -> list[list[int]]:
    """The ids of the users who have earned a place in each division of the season after it."""
    users = dict(season.entries.exclude(user=None).values_list("pk", "user"))
    return [
        [users[pk] for pk in players if pk in users]
        for players in schedule_of(season).next_season(season.promotions)
    ]


def divisions_of(season: Tournament, entries: Sequence[Entry]) -> list[list[Entry]]:
    """Divides the entries, which are given by their present ratings, best first."""
    by_user = {entry.user_id or 0: entry for entry in entries}
    earned = [
        [user_id for user_id in user_ids if user_id in by_user]
        for user_ids in (earned_in(season.previous) if season.previous else ())
    ]
    returning = {user_id for user_ids in earned for user_id in user_ids}
    moved = {
        user_id: entry.assigned_group
        for user_id, entry in by_user.items()
        if entry.assigned_group is not None
    }
    newcomers = [user_id for user_id in by_user if user_id not in returning]
    return [
        [by_user[user_id] for user_id in user_ids]
        for user_ids in divisions.for_season(earned, newcomers, season.group_size, moved)
    ]


def planned(season: Tournament) -> list[list[Entry]]:
    """The divisions, if it began now."""
    entries = season.entries.filter(status=Entry.Status.ACTIVE).select_related("user")
    return divisions_of(season, by_rating(season, list(entries.order_by("pk"))))


def by_rating(tournament: Tournament, entries: list[Entry]) -> list[Entry]:
    """Gives each entry its player's present rating, unsaved, and returns them best first."""
    ratings = ratings_of([entry.user_id or 0 for entry in entries], tournament.variant)
    for entry, rating in zip(entries, ratings, strict=True):
        entry.rating = round(rating.value)
    return sorted(entries, key=lambda each: -each.rating)
