"""Who may write to a member or invite them, and who may know that they are here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from accounts.models.club import Membership
from accounts.models.relationship import Relationship
from accounts.models.user import User
from runtime.id_lists import among


class Privacy(models.Model):
    """A member's choices. Whoever has no row has the defaults."""

    class Who(models.TextChoices):
        EVERYONE = "everyone", _("Everyone")
        MEMBERS = "members", _("Members")
        FOLLOWED = "followed", _("Players I follow")
        NOBODY = "nobody", _("Nobody")

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    hides_presence = models.BooleanField(default=False)
    who_may_write = models.CharField(max_length=8, choices=Who, default=Who.MEMBERS)
    who_may_invite = models.CharField(max_length=8, choices=Who, default=Who.EVERYONE)

    @classmethod
    def of(cls, user_id: int) -> Privacy:
        return cls.objects.filter(pk=user_id).first() or cls(user_id=user_id)

    def lets_write(self, sender: User) -> bool:
        return self._includes(self.who_may_write, sender)

    def lets_invite(self, sender: User) -> bool:
        return self._includes(self.who_may_invite, sender)

    def _includes(self, who: str, sender: User) -> bool:
        if who == self.Who.FOLLOWED:
            follows = Relationship.objects.filter(kind=Relationship.Kind.FOLLOWS)
            return follows.filter(owner=self.user_id, other=sender).exists()
        return who == self.Who.EVERYONE or (who == self.Who.MEMBERS and not sender.is_guest)


def concealed_from(viewer_id: int | None, user_column: str = "pk") -> Q:
    """Filters for those who hide their presence or block the viewer, and other classes' pupils.

    Nothing may tell the viewer that they are online, or list a game that they are playing.
    """
    hides = Privacy.objects.filter(user=OuterRef(user_column), hides_presence=True)
    blocks = Relationship.objects.filter(
        owner=OuterRef(user_column), other=viewer_id, kind=Relationship.Kind.BLOCKS
    )
    pupils = User.objects.pupils().filter(pk=OuterRef(user_column))
    if not viewer_id:
        return Q(Exists(hides)) | Q(Exists(pupils))
    strangers = pupils.exclude(classroom__in=Membership.objects.held_by(viewer_id).values("club"))
    return Q(Exists(hides)) | Q(Exists(blocks)) | Q(Exists(strangers))


def hiding_among(user_ids: Collection[int]) -> set[int]:
    hiding = Privacy.objects.filter(pk__in=user_ids, hides_presence=True)
    return set(hiding.values_list("pk", flat=True))


class Concealment:
    """Answers as `concealed_from` does, about some users and any number of viewers."""

    def __init__(self, user_ids: Collection[int]) -> None:
        self._hiding = hiding_among(user_ids)
        self._blocked = Relationship.objects.by_owner(Relationship.Kind.BLOCKS, user_ids)
        self._classes = _classes_of(user_ids)

    def concealing_among(self, user_ids: Collection[int]) -> list[int]:
        """Those who are concealed from anybody."""
        kinds = self._hiding, self._blocked, self._classes
        return [pk for pk in user_ids if any(pk in each for each in kinds)]

    def hides(self, user_id: int | None, viewer_id: int | None) -> bool:
        if user_id in self._classes and viewer_id not in self._classes[user_id]:
            return True
        return user_id in self._hiding or viewer_id in self._blocked.get(user_id, ())


def _classes_of(user_ids: Collection[int]) -> dict[int | None, set[int]]:
    """Maps the id of each pupil among the users to the ids of everyone in their class."""
    pupils = User.objects.pupils().filter(pk__in=among(user_ids))
    people: defaultdict[str | None, set[int]] = defaultdict(set)
    if classrooms := dict(pupils.values_list("pk", "classroom")):
        memberships = Membership.objects.current().filter(club__in=set(classrooms.values()))
        for club_id, user_id in memberships.values_list("club", "user"):
            people[club_id].add(user_id)
    return {pk: people[club_id] for pk, club_id in classrooms.items()}
