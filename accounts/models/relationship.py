from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from django.db import models
from django.db.models import Exists, F, OuterRef, Q

from accounts.models.user import User
from runtime.id_lists import among


class RelationshipQuerySet(models.QuerySet["Relationship"]):
    def has_block_between(self, one: User, other: User) -> bool:
        either_way = Q(owner=one, other=other) | Q(owner=other, other=one)
        return self.filter(either_way, kind=Relationship.Kind.BLOCKS).exists()

    def blocks_either_way(self, user_ids: Collection[int]) -> defaultdict[int | None, set[int]]:
        """Maps each user's id to the ids of those whom they block, or who block them."""
        blocks = self.filter(kind=Relationship.Kind.BLOCKS).values_list("owner", "other")
        # A union, so that each half has its index, and nobody's followers are read.
        rows = blocks.filter(owner__in=among(user_ids)).union(
            blocks.filter(other__in=among(user_ids)), all=True
        )
        found: defaultdict[int | None, set[int]] = defaultdict(set)
        for owner, other in rows:
            found[owner].add(other)
            found[other].add(owner)
        return found

    def blocked_follows(self) -> RelationshipQuerySet:
        """The follows of a player who blocks the follower, which are not allowed."""
        blocks = Relationship.objects.filter(
            owner=OuterRef("other"), other=OuterRef("owner"), kind=Relationship.Kind.BLOCKS
        )
        return self.filter(Exists(blocks), kind=Relationship.Kind.FOLLOWS)

    def by_owner(
        self, kind: Relationship.Kind, owners: Collection[int]
    ) -> defaultdict[int | None, set[int]]:
        """Maps each owner's id to the ids of those whom they follow, or block."""
        found: defaultdict[int | None, set[int]] = defaultdict(set)
        for owner, other in self.filter(kind=kind, owner__in=among(owners)).values_list(
            "owner", "other"
        ):
            found[owner].add(other)
        return found


class Relationship(models.Model):
    """One player follows another or blocks them, but never both."""

    class Kind(models.TextChoices):
        FOLLOWS = "follows"
        BLOCKS = "blocks"

    owner = models.ForeignKey(User, models.CASCADE, related_name="relationships", db_index=False)
    other = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)

    objects = RelationshipQuerySet.as_manager()

    class Meta:
        db_table = "accounts_tie"
        indexes = [
            models.Index(name="blocked_by", fields=["other", "kind"], condition=Q(kind="blocks")),
            # So that reading people's blocks passes over their follows.
            models.Index(name="blocks_of", fields=["owner", "kind"], condition=Q(kind="blocks")),
        ]
        constraints = [
            models.UniqueConstraint(name="one_tie_a_pair", fields=["owner", "other"]),
            models.CheckConstraint(name="no_tie_to_oneself", condition=~Q(owner=F("other"))),
        ]
