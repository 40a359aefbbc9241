"""Finds the study and the chapter that a request is about, if its user may open them."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from studies import following
from studies.access import Access
from studies.models import Chapter, Study

_POSITION = {"move", "line", "marks"}


def study_for(study_id: str, user_id: int | None) -> Study:
    """A private study is not found, so that its address tells nothing."""
    studies = Study.objects.accessible_to(user_id).select_related("owner").defer("search_key")
    study = get_object_or_404(studies, pk=study_id)
    if following.lags(study.pk):
        following.catch_up(study.pk)
        study.refresh_from_db(fields=["seq", "revision"])
    return study


def chapter_for(request: HttpRequest, access: Access, user_id: int | None) -> Chapter:
    """The one that the address names, or else the first that is open to the user.

    A link to a position with no chapter is from a study's first days, and means its first chapter
    of then. Raises `Refusal`.
    """
    study, named = access.study, request.GET.get("chapter")
    if not named and _POSITION & request.GET.keys():
        named = study.pk
    chapters = list(study.chapters.defer("heading"))
    chapter = next((each for each in chapters if each.pk == named), None)
    if chapter is None and (not chapters or "chapter" in request.GET):
        raise Http404
    chapter = chapter or next(iter(access.chapters_for(user_id)), chapters[0])
    access.check_chapter(chapter, user_id)
    return get_object_or_404(study.chapters, pk=chapter.pk)
