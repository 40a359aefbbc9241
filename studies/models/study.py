from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Club, CreatedOnce, Membership, User
from games.models import Game
from runtime import ids
from studies.models.fields import JsonBytesField

MAX_TITLE_LENGTH = 100
MAX_DESCRIPTION_LENGTH = 500

_OF_A_CLASS = Q(owner=None, club__isnull=False)


class Visibility(models.TextChoices):
    PRIVATE = "private", _("Only its members")
    LINK = "link", _("Anyone with the link")
    LISTED = "listed", _("Everyone, in the library")


class Role(models.TextChoices):
    EDITOR = "editor", _("May edit")
    WATCHER = "watcher", _("May only watch")


class StudyQuerySet(models.QuerySet["Study"]):
    def without_long_columns(self) -> Self:
        return self.defer("numbered_line", "search_key")

    def listed(self) -> Self:
        return self.filter(visibility=Visibility.LISTED, owner__is_banned=False)

    def of(self, user: User) -> Self:
        """Those that a user owns, or is a member of."""
        joined = Member.objects.filter(user=user).values("study")
        found = self.filter(pk__in=joined.union(user.studies.values("pk"), all=True))
        return found.accessible_to(user.pk)

    def of_club(self, club: Club) -> Self:
        """Last edited first, and without those in which a class's games are gone over."""
        return self.filter(club=club).not_of_games().without_long_columns().order_by("-saved_at")

    def not_of_games(self) -> Self:
        # For `game=None`, SQLite would use that column's index, and read nearly every study.
        return self.exclude(game__gt="")

    def managed_by(self, user: User) -> Self:
        """Those that a user owns, and those of the classes that they teach."""
        # A union, so that each half has its index.
        of_clubs = Study.objects.filter(club__in=Club.objects.led_by(user.pk)).values("pk")
        found = self.filter(pk__in=of_clubs.union(user.studies.values("pk"), all=True))
        return found.filter(Q(owner=user) | _OF_A_CLASS)

    def accessible_to(self, user_id: int | None) -> Self:
        """Those that open by their address. For a pupil, only their own and their class's do."""
        is_open = ~Q(visibility=Visibility.PRIVATE)
        if user_id is None:
            return self.filter(is_open)
        is_member = models.Exists(Member.objects.filter(study=models.OuterRef("pk"), user=user_id))
        is_pupil = models.Exists(User.objects.pupils().filter(pk=user_id))
        return self.filter(
            Q(owner=user_id)
            | Q(club__in=Membership.objects.held_by(user_id).values("club"))
            | Q(is_open | Q(is_member), ~is_pupil, ~_OF_A_CLASS)
        )


class Study(CreatedOnce):
    """Chapters that people look at and edit together. Each is a copy, which outlives its source."""

    id = models.CharField(primary_key=True, max_length=ids.LENGTH, default=ids.new_id)
    # A study in which a game is gone over has none, so that neither player can shut the other out.
    # Nor has a class's, which is all its teachers' and outlives any of them.
    owner = models.ForeignKey(User, models.CASCADE, null=True, related_name="studies")
    club = models.ForeignKey(Club, models.SET_NULL, null=True, related_name="studies")
    game = models.OneToOneField(Game, models.SET_NULL, null=True, related_name="shared_study")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    description = models.TextField(blank=True)
    visibility = models.CharField(max_length=8, choices=Visibility, default=Visibility.LINK)
    # Set by staff, to keep it out of the library.
    is_barred = models.BooleanField(default=False)
    search_key = models.TextField(blank=True)
    # Of its last `Edit`.
    seq = models.PositiveIntegerField(default=0)
    # Counts the changes of all that is not a tree, such as its members and its list of chapters.
    revision = models.PositiveIntegerField(default=1)
    presenter = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    presenting_since = models.DateTimeField(default=timezone.now)
    # What the presenter last showed: a chapter's id, and a node's key.
    shown_chapter = models.CharField(max_length=ids.LENGTH, blank=True)
    shown_node = models.TextField(blank=True)
    # Links to a study once counted moves along its main line. For a study of that time, this is
    # that line as a link writes it, so that such links keep their positions.
    numbered_line = models.TextField(blank=True)
    saved_at = models.DateTimeField(default=timezone.now)

    objects = StudyQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                name="study_library", fields=["-saved_at", "-id"], condition=Q(visibility="listed")
            ),
            models.Index(name="study_ownerless", fields=["saved_at"], condition=Q(owner=None)),
        ]
        constraints = [
            models.CheckConstraint(
                name="barred_study_is_not_listed", condition=~Q(is_barred=True, visibility="listed")
            ),
            models.CheckConstraint(
                name="class_study_is_private", condition=~_OF_A_CLASS | Q(visibility="private")
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("studies:study", args=[self.id])

    @property
    def classroom_id(self) -> str | None:
        """The id of the class whose study it is."""
        return None if self.owner_id else self.club_id


class Member(models.Model):
    """Someone other than the owner who belongs to a study."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    role = models.CharField(max_length=8, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_role_a_study", fields=["study", "user"])]


class Edit(models.Model):
    """What an operation changed, for the pages that are open. Only a study's latest are kept."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="edits", db_index=False)
    seq = models.PositiveIntegerField()
    # The operation's id, by which a resend is known. The site's own edits have none.
    command = models.TextField(null=True)  # noqa: DJ001
    change = JsonBytesField()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_edit_a_seq", fields=["study", "seq"]),
            models.UniqueConstraint(name="one_edit_a_command", fields=["study", "command"]),
        ]
