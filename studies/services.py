from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import rate_limits
from accounts.models import User
from accounts.text import is_blank
from kropki.sentences import printable
from kropki.tree import Tree
from kropki.tree_json import packed
from studies.models import LONGEST_TITLE, Review, Study

MOST_STUDIES = 500


class NotSaved(Exception):
    pass


def create(owner: User, title: str, tree: Tree) -> Study:
    if owner.studies.count() >= MOST_STUDIES:
        raise NotSaved(_("You have %d studies. Delete one first.") % MOST_STUDIES)
    return Study.objects.create(owner=owner, **_columns(owner, title, tree))


def update(study_id: str, revision: int, owner: User, title: str, tree: Tree) -> Study:
    unchanged = owner.studies.filter(pk=study_id, revision=revision)
    if not unchanged.update(revision=F("revision") + 1, **_columns(owner, title, tree)):
        raise NotSaved(_("This study has been changed or deleted elsewhere. Save a copy instead."))
    return Study(pk=study_id, revision=revision + 1)


def delete(study_id: str, owner: User) -> bool:
    """Whether that person had such a study."""
    return owner.studies.filter(pk=study_id).delete()[0] > 0


def keep_review(review: Review) -> None:
    findings = {"estimates": review.estimates, "losses": review.losses}
    Review.objects.update_or_create(game=review.game, defaults=findings)


def _columns(owner: User, title: str, tree: Tree) -> dict[str, object]:
    rate_limits.hit("study_saves", str(owner.pk))
    title = printable(title).strip()[:LONGEST_TITLE]
    if is_blank(title):
        title = _("Study")
    return {"title": title, "tree": packed(tree), "saved_at": timezone.now()}
