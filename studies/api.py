from typing import Annotated

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from ninja import Field, Router, Schema

from accounts.api import PLAY, READ, caller, optional_caller
from accounts.pupils import NotForPupils
from accounts.repeats import command_id
from games.api.imports import RECORDS_BODY, readings_in
from kropki.serial import Json
from kropki.sgf.digest import Digest
from runtime import timestamps
from runtime.errors import BadFields
from studies import chapters, exports, library, lookup
from studies.access import Access
from studies.forms import LibraryForm
from studies.models import Chapter, Study, Visibility

router = Router(tags=["Studies"])

_Text = Annotated[str, Field(max_length=100)]


class StudySummary(Schema):
    id: str
    title: str
    description: str
    owner: str | None = Field(description="None for a class's, and one that goes over a game.")
    visibility: Visibility
    saved_at: int = Field(description="Its last edit, in milliseconds since 1970.")
    url: str


class StudyList(Schema):
    studies: list[StudySummary]
    next: str | None = Field(description="The address of the next page.")


class ChapterEntry(Schema):
    id: str
    title: str
    steps: int
    exercise: bool
    live: bool = Field(description="Whether it follows a running game.")
    url: str


class StudyDetails(StudySummary):
    chapters: list[ChapterEntry]


class ChapterRecord(ChapterEntry):
    sgf: str


class AddedChapter(Schema):
    chapter: str | None = Field(description="None for a game that could not be read.")
    notes: list[str]


class AddedChapters(Schema):
    games: list[AddedChapter]


@router.get("/studies", response=StudyList)
def list_studies(request: HttpRequest, q: _Text = "", after: _Text = "") -> Json:
    """The library, last edited first

    `q` is words, which must all be in a study's titles, its description or its owner's nick.
    """
    if (user := optional_caller(request)) and user.is_pupil:
        raise NotForPupils
    if not (form := LibraryForm({"q": q, "after": after})).is_valid():
        raise BadFields(form.errors)
    page = library.page(q, form.cleaned_data["after"])
    query = request.GET.copy()
    query["after"] = page.next or ""
    return {
        "studies": [_study_json(request, each) for each in page.studies],
        "next": page.next and request.build_absolute_uri(f"?{query.urlencode()}"),
    }


@router.get("/me/studies", auth=READ, response=StudyList)
def list_my_studies(request: HttpRequest) -> Json:
    """The studies that you own, or are a member of"""
    found = library.studies_of(caller(request))
    return {"studies": [_study_json(request, each) for each in found], "next": None}


@router.get("/studies/{slug:study_id}", response=StudyDetails)
def get_study(request: HttpRequest, study_id: str) -> Json:
    """A study and its list of chapters

    A private one needs a member's token.
    """
    user_id = _user_id(request)
    study = lookup.study_for(study_id, user_id)
    listed = [_chapter_json(request, each) for each in Access(study).chapters_for(user_id)]
    return _study_json(request, study) | {"chapters": listed}


@router.get("/studies/{slug:study_id}/chapters/{slug:chapter_id}", response=ChapterRecord)
def get_chapter(request: HttpRequest, study_id: str, chapter_id: str) -> Json:
    """A chapter with its record"""
    study = lookup.study_for(study_id, user_id := _user_id(request))
    chapter = get_object_or_404(study.chapters, pk=chapter_id)
    Access(study).check_chapter(chapter, user_id)
    return _chapter_json(request, chapter) | {"sgf": exports.record_of(chapter).decode()}


@router.post(
    "/studies/{slug:study_id}/chapters",
    auth=PLAY,
    response=AddedChapters,
    openapi_extra={"requestBody": {"required": True, "content": RECORDS_BODY}},
)
def add_chapters(request: HttpRequest, study_id: str, encoding: _Text = "") -> Json:
    """Add a chapter for each game in a file

    The body is that of an import, and you must be an editor. A repeat with the same
    `Idempotency-Key` header adds nothing.
    """
    user = caller(request)
    study = lookup.study_for(study_id, user.pk)
    Access(study).check_editor(user)
    readings = readings_in(request, encoding)
    added = iter(chapters.add_records(study, user, readings, command_id(request, user.pk)))
    if not any(isinstance(each.game, Digest) for each in readings):
        raise BadFields({"body": [each.game for each in readings]})
    return {
        "games": [
            {"chapter": next(added).pk, "notes": [note.render(gettext) for note in game.assumed]}
            if isinstance(game, Digest)
            else {"chapter": None, "notes": [game.render(gettext)]}
            for _, _, game in readings
        ]
    }


def _user_id(request: HttpRequest) -> int | None:
    return user.pk if (user := optional_caller(request)) else None


def _study_json(request: HttpRequest, study: Study) -> Json:
    return {
        "id": study.pk,
        "title": study.title,
        "description": study.description,
        "owner": study.owner and study.owner.nick,
        "visibility": study.visibility,
        "saved_at": timestamps.from_datetime(study.saved_at),
        "url": request.build_absolute_uri(study.get_absolute_url()),
    }


def _chapter_json(request: HttpRequest, chapter: Chapter) -> Json:
    return {
        "id": chapter.pk,
        "title": chapter.title,
        "steps": chapter.node_count - 1,
        "exercise": bool(chapter.exercise),
        "live": chapter.game_id is not None,
        "url": request.build_absolute_uri(chapter.get_absolute_url()),
    }
