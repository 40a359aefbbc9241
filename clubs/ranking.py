"""A club's members, by rating or by their points against each other."""

from collections import defaultdict
from typing import NamedTuple

from accounts.models import Club, User
from accounts.models.club import Role
from games.models import HeadToHead
from games.ratings.models import Rating


class Row(NamedTuple):
    user: User
    is_leader: bool
    rating: Rating | None
    won: int
    drawn: int
    lost: int

    @property
    def points(self) -> float:
        return self.won + self.drawn / 2

    @property
    def has_played(self) -> bool:
        return bool(self.won or self.drawn or self.lost)


def ranked(club: Club, variant: str, *, by_points: bool) -> list[tuple[int | None, Row]]:
    """Everyone, each after their place. Whoever has no rating, or no game, has none."""
    rows = _rows(club, variant)

    def merit(row: Row) -> tuple[float, ...]:
        if by_points:
            return (row.points, -row.lost) if row.has_played else ()
        return (not row.rating.is_provisional, round(row.rating.value)) if row.rating else ()

    places: dict[tuple[float, ...], int] = {}
    return [
        (places.setdefault(merit(row), number) if merit(row) else None, row)
        for number, row in enumerate(sorted(rows, key=merit, reverse=True), 1)
    ]


def _rows(club: Club, variant: str) -> list[Row]:
    everyone = club.memberships.current()
    # A class's teachers are listed, and not ranked.
    ids = (everyone.filter(role=Role.MEMBER) if club.is_class else everyone).values("user")
    rated = Rating.objects.filter(user__in=ids, variant=variant, games__gt=0)
    ratings = {each.user_id: each for each in rated}
    pairs = HeadToHead.objects.filter(user__in=ids, opponent__in=ids, variant=variant)
    # Anyone can read a club's ranking, so private games stay out of it.
    pairs = pairs if club.is_class else pairs.filter(is_private=False)
    results: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
    for one, other, *counts in pairs.values_list("user", "opponent", "won", "drawn", "lost"):
        for index, count in enumerate(counts):
            results[one][index] += count
            results[other][-1 - index] += count
    return [
        Row(each.user, each.role == Role.LEADER, ratings.get(each.user_id), *results[each.user_id])
        for each in everyone.select_related("user").order_by("role", "user__nick_key")
    ]
