"""The divisions of a league's season that has yet to begin.

They are worked out from the last season's results whenever they are asked for, and stored only at
the start. So they follow corrections, and a player who leaves and comes back loses nothing.
"""

from collections.abc import Sequence

from games.ratings.services import ratings_of
from tournaments.formats import divisions
from tournaments.models import Entry, Tournament, schedule_of


def earned_in(season: Tournament) -> list[list[Entry]]:
    """The entries that have earned a place in each division of the season after it."""
    entries = season.entries.select_related("user").in_bulk()
    return [
        [entries[pk] for pk in players]
        for players in schedule_of(season).next_season(season.promotions)
    ]


def divisions_of(season: Tournament, entries: Sequence[Entry]) -> list[list[Entry]]:
    """Divides the entries, which are given by their present ratings, best first."""
    by_id = {entry.pk: entry for entry in entries}
    by_user = {entry.user_id: entry.pk for entry in entries if entry.user_id}
    by_previous = {entry.previous_id: entry.pk for entry in entries}
    earned = [
        [
            pk
            for last in division
            if (pk := by_user.get(last.user_id or 0, by_previous.get(last.pk)))
        ]
        for division in (earned_in(season.previous) if season.previous else ())
    ]
    returning = {pk for ids in earned for pk in ids}
    moved = {each.pk: each.assigned_group for each in entries if each.assigned_group is not None}
    newcomers = [pk for pk in by_id if pk not in returning]
    return [
        [by_id[pk] for pk in ids]
        for ids in divisions.for_season(earned, newcomers, season.group_size, moved)
    ]


def planned(season: Tournament) -> list[list[Entry]]:
    """The divisions, if it began now."""
    return divisions_of(season, present(season))


def present(tournament: Tournament) -> list[Entry]:
    """Those who would be seeded now, best first."""
    entries = tournament.entries.filter(status=Entry.Status.ACTIVE).select_related("user")
    return by_rating(tournament, list(entries.order_by("pk")))


def by_rating(tournament: Tournament, entries: list[Entry]) -> list[Entry]:
    """Gives each entry its player's present rating, unsaved, and returns them best first."""
    ratings = ratings_of([entry.user_id or 0 for entry in entries], tournament.variant)
    for entry, rating in zip(entries, ratings, strict=True):
        entry.rating = round(rating.value)
    return sorted(entries, key=lambda each: -each.rating)
