"""The studies that their owners have listed, newest first."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from accounts.nicks import search_key
from runtime import timestamps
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


def page(words: str = "", after: tuple[datetime, str] | None = None) -> Page:
    """Those that have all the words. Case, accents and the alphabet do not matter."""
    found = Study.objects.listed().select_related("owner").defer("numbered_line", "search_key")
    for word in search_key(words).split()[:MAX_WORDS]:
        found = found.filter(Q(search_key__contains=word) | Q(owner__search_key__contains=word))
    if after:
        saved_at, study_id = after
        found = found.filter(saved_at__lte=saved_at).exclude(saved_at=saved_at, pk__gte=study_id)
    studies = list(found.order_by("-saved_at", "-id")[: PAGE_SIZE + 1])
    if len(studies) <= PAGE_SIZE:
        return Page(studies, None)
    last = studies[PAGE_SIZE - 1]
    return Page(studies[:PAGE_SIZE], f"{timestamps.from_datetime(last.saved_at)}_{last.pk}")
