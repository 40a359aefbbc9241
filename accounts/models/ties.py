from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from django.db import models
from django.db.models import F, Q

from accounts.models.user import User


class TieQuerySet(models.QuerySet["Tie"]):
    def blocks_between(self, one: User, other: User) -> bool:
        either_way = Q(owner=one, other=other) | Q(owner=other, other=one)
        return self.filter(either_way, kind=Tie.Kind.BLOCKS).exists()

    def by_owner(
        self, kind: Tie.Kind, owners: Collection[int]
    ) -> defaultdict[int | None, set[int]]:
        found: defaultdict[int | None, set[int]] = defaultdict(set)
        for owner, other in self.filter(kind=kind, owner__in=owners).values_list("owner", "other"):
            found[owner].add(other)
        return found


class Tie(models.Model):
    """One player follows another or blocks them, but never both."""

    class Kind(models.TextChoices):
        FOLLOWS = "follows"
        BLOCKS = "blocks"

    owner = models.ForeignKey(User, models.CASCADE, related_name="ties", db_index=False)
    other = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)

    objects = TieQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_tie_a_pair", fields=["owner", "other"]),
            models.CheckConstraint(name="no_tie_to_oneself", condition=~Q(owner=F("other"))),
        ]

    def __str__(self) -> str:
        return f"{self.owner} {self.kind} {self.other}"
