"""Who may open, edit and present a study, and who is kept from a chapter."""

from collections import defaultdict
from datetime import timedelta
from functools import cached_property

from django.utils import timezone

from accounts.models import Membership, User
from accounts.models.club import Role as ClubRole
from chat.access import Audience
from games.models import Seat
from studies.models import Chapter, Role, Study, Visibility
from studies.refusals import StudyRefusal

ROOM_KIND = "study"
HANDOVER = timedelta(hours=3)
"""How long someone who is no editor keeps the board, if nobody takes it back."""


class Access:
    """Answers for any number of users, with a few queries for all."""

    def __init__(self, study: Study) -> None:
        self.study = study

    @cached_property
    def roles(self) -> dict[int, str]:
        """By user, the owner and the club included. A class's study has nobody else."""
        study = self.study
        in_club = self._club_roles()
        if study.classroom_id:
            return in_club
        own = dict(study.members.values_list("user", "role"))
        leaders = [pk for pk, role in in_club.items() if role == Role.EDITOR]
        editors = filter(None, [*leaders, *self.players, study.owner_id])
        return in_club | own | dict.fromkeys(editors, Role.EDITOR)

    @cached_property
    def players(self) -> set[int]:
        """Of the game that is gone over in it."""
        if not self.study.game_id:
            return set()
        seats = Seat.objects.filter(game=self.study.game_id)
        return set(filter(None, seats.values_list("user", flat=True)))

    @cached_property
    def closed_chapters(self) -> defaultdict[int | None, set[str]]:
        """Maps a user's id to the chapters that follow a game which they are playing."""
        following = self.study.chapters.filter(game__isnull=False, game__ended_at=None)
        closed: defaultdict[int | None, set[str]] = defaultdict(set)
        for chapter_id, player_id in following.values_list("pk", "game__seats__user"):
            if player_id:
                closed[player_id].add(chapter_id)
        return closed

    @property
    def presenter_id(self) -> int | None:
        presenter_id = self.study.presenter_id
        is_recent = timezone.now() - self.study.presenting_since < HANDOVER
        is_current = self.may_present(presenter_id) or (is_recent and self.may_open(presenter_id))
        return presenter_id if is_current else None

    def may_open(self, user_id: int | None) -> bool:
        """Whether someone whom `accessible_to` has let in may stay."""
        return self.study.visibility != Visibility.PRIVATE or user_id in self.roles

    def is_editor(self, user_id: int | None) -> bool:
        return user_id is not None and (
            user_id == self.study.owner_id or self.roles.get(user_id) == Role.EDITOR
        )

    def may_present(self, user_id: int | None) -> bool:
        """Pupils who go over their game take the board, but are no editors, who could write."""
        return self.is_editor(user_id) or (user_id in self.players and user_id in self.roles)

    def may_edit_trees(self, user_id: int | None) -> bool:
        """Whoever has been handed the board may play on it."""
        return self.is_editor(user_id) or (user_id is not None and user_id == self.presenter_id)

    def check_editor(self, user: User) -> None:
        if not self.is_editor(user.pk):
            raise StudyRefusal("not-an-editor")

    def check_chapter(self, chapter: Chapter, user_id: int | None) -> None:
        if chapter.game_id and chapter.pk in self.closed_chapters.get(user_id, ()):
            raise StudyRefusal("own-game")

    def chapters_for(self, user_id: int | None) -> list[Chapter]:
        closed = self.closed_chapters.get(user_id, ())
        return [each for each in self.study.chapters.defer("heading") if each.pk not in closed]

    def _club_roles(self) -> dict[int, str]:
        if not self.study.club_id:
            return {}
        memberships = Membership.objects.current().filter(club=self.study.club_id)
        return {
            pk: Role.EDITOR if role == ClubRole.LEADER else Role.WATCHER
            for pk, role in memberships.values_list("user", "role")
        }


def audience_of(study_id: str) -> Audience | None:
    """The players of a game that it follows are kept out, since the chat is about their game."""
    if (study := Study.objects.filter(pk=study_id).first()) is None:
        return None
    access = Access(study)
    return Audience(
        dict.fromkeys(access.roles, ""),
        is_open=study.visibility != Visibility.PRIVATE,
        barred=frozenset(filter(None, access.closed_chapters)),
        classroom=study.classroom_id,
    )
