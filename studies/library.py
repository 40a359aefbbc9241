"""Lists of studies, newest first: a user's own, and those that their owners have listed."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from accounts.models import User
from accounts.nicks import search_key
from games.history.search import Cursor
from studies.limits import MAX_STUDIES
from studies.models import Study

PAGE_SIZE = 20
MAX_WORDS = 8


class Page(NamedTuple):
    studies: list[Study]
    next: str | None
    """The `after` of the page that follows."""


def key_of(study: Study) -> str:
    """What a search looks in, besides the owner's nick."""
    titles = study.chapters.values_list("title", flat=True)
    return search_key(" ".join([study.title, study.description, *titles]))


def studies_of(user: User) -> list[Study]:
    """Those that a user owns, or is a member of."""
    found = Study.objects.of(user).select_related("owner").without_long_columns()
    return list(found.order_by("-saved_at")[: 2 * MAX_STUDIES])


def page(words: str = "", after: tuple[datetime, str] | None = None) -> Page:
    """Those that have all the words. Case, accents and the alphabet do not matter."""
    found = Study.objects.listed().select_related("owner").without_long_columns()
    for word in search_key(words).split()[:MAX_WORDS]:
        found = found.filter(Q(search_key__contains=word) | Q(owner__search_key__contains=word))
    if after:
        saved_at, study_id = after
        found = found.filter(saved_at__lte=saved_at).exclude(saved_at=saved_at, pk__gte=study_id)
    studies = list(found.order_by("-saved_at", "-id")[: PAGE_SIZE + 1])
    if len(studies) <= PAGE_SIZE:
        return Page(studies, None)
    last = studies[PAGE_SIZE - 1]
    return Page(studies[:PAGE_SIZE], str(Cursor(last.saved_at, last.pk)))
