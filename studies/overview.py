"""All that a study's page shows besides a tree, as each reader may know it."""

from functools import cached_property

from accounts.models import User
from games.labels import recorded_outcome
from games.play.presence import room_of
from studies.access import Access
from studies.models import Chapter, Study
from studies.wire import ChapterSummary, StudyOverview


class Overview:
    """It makes all its queries at once, so it can be read in a database thread and then kept."""

    def __init__(self, study: Study) -> None:
        self.study, self.access = study, Access(study)
        self._chapters = list(study.chapters.defer("heading"))
        followed = study.chapters.filter(game=None, game_seq__gt=0).values_list("pk", "heading")
        self._results = {pk: heading["facts"].get("RE", "") for pk, heading in followed}
        # Read now, so that `for_user` finds it cached.
        self._rights = self.access.roles, self.access.players
        self.closed_chapters = self.access.closed_chapters
        self.presenter_id = self.access.presenter_id
        presenter = User.objects.filter(pk=self.presenter_id or 0).first()
        self._presenter = presenter.nick if presenter else None

    @cached_property
    def followed_rooms(self) -> frozenset[str]:
        return frozenset(room_of(each.game_id) for each in self._chapters if each.game_id)

    @property
    def is_current(self) -> bool:
        """False once a handover has lapsed, of which no change tells."""
        return self.access.presenter_id == self.presenter_id

    def for_user(self, user_id: int | None) -> StudyOverview:
        closed = self.closed_chapters.get(user_id, ())
        return {
            "type": "study",
            "user": user_id,
            "title": self.study.title,
            "chapters": [
                _summary(each, each.pk in closed, self._results.get(each.pk, ""))
                for each in self._chapters
            ],
            "presenter": self._presenter,
            "is_presenter": user_id is not None and user_id == self.presenter_id,
            "is_editor": self.access.is_editor(user_id),
            "may_present": self.access.may_present(user_id),
            "has_chat": not closed,
        }


def _summary(chapter: Chapter, is_closed: bool, result: str) -> ChapterSummary:
    """It names no game, whose address may be private. An editor could give advice in a title."""
    return {
        "id": chapter.pk,
        "title": "" if is_closed else chapter.title,
        "exercise": None if is_closed else chapter.exercise or None,
        "is_live": chapter.game_id is not None,
        "is_closed": is_closed,
        "result": recorded_outcome(result),
    }
