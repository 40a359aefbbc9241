from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import rate_limits
from accounts.models import User
from accounts.text import is_blank
from kropki.sentences import Sentence, gettext_noop, printable
from runtime.errors import Refusal
from studies.models import MAX_TITLE_LENGTH, Study

MAX_STUDIES = 500


def create(owner: User, title: str, tree: bytes) -> Study:
    """`tree` is in its stored form, from `kropki.tree_json.packed`."""
    if owner.studies.count() >= MAX_STUDIES:
        raise Refusal(Sentence(gettext_noop("You have %d studies. Delete one first."), MAX_STUDIES))
    return Study.objects.create(owner=owner, **_columns(owner, title, tree))


def update(study_id: str, revision: int, owner: User, title: str, tree: bytes) -> Study:
    """A save that is sent again finds its own work stored, and succeeds again."""
    columns, study = _columns(owner, title, tree), owner.studies.filter(pk=study_id)
    is_saved = study.filter(revision=revision).update(revision=F("revision") + 1, **columns)
    same = study.filter(revision=revision + 1, title=columns["title"], tree=columns["tree"])
    if not (is_saved or same.exists()):
        text = gettext_noop(
            "This study has been changed or deleted elsewhere. Save a copy instead."
        )
        raise Refusal(Sentence(text))
    return Study(pk=study_id, revision=revision + 1)


def _columns(owner: User, title: str, tree: bytes) -> dict[str, object]:
    rate_limits.hit("study_saves", str(owner.pk))
    title = printable(title).strip()[:MAX_TITLE_LENGTH]
    if is_blank(title):
        title = _("Study")
    return {"title": title, "tree": tree, "saved_at": timezone.now()}
