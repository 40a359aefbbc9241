"""The forms by which editors add, rename, move and delete chapters."""

from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import User
from accounts.repeats import command_id
from accounts.requests import post_data, require_form_methods, user_required
from games.history import uploads
from kropki.sgf.digest import Digest, Reading
from runtime.errors import Refusal, as_page
from runtime.posts import accepts
from studies import chapters, lookup
from studies.access import Access
from studies.forms import ChapterForm, GameChapterForm, TitledBoardForm
from studies.models import Chapter, Study
from studies.rows import Content

_TEMPLATE = "studies/new_chapter.html"
_MAX_NOTES_SHOWN = 10


@require_form_methods
@user_required
@accepts(TitledBoardForm, GameChapterForm)
def new(request: HttpRequest, user: User, study_id: str) -> HttpResponse:
    study = _editable(study_id, user).study
    is_game = "game" in request.POST
    posted = post_data(request)
    form = GameChapterForm(posted, user=user) if is_game else TitledBoardForm(posted)
    if form.is_valid():
        key, data = command_id(request, user.pk), form.cleaned_data
        try:
            if isinstance(form, TitledBoardForm):
                return redirect(
                    chapters.add(study, user, data["title"], Content.of(form.tree), key)
                )
            return redirect(chapters.add_game(study, user, data["game"], key))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = _forms(request, user, study) | {"game_form" if is_game else "form": form}
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    return render(request, _TEMPLATE, context, status=status)


@require_POST
@user_required
@uploads.accepts_form
def import_records(request: HttpRequest, user: User, study_id: str) -> HttpResponse:
    study = _editable(study_id, user).study
    try:
        readings = uploads.read_form(request)
        added = chapters.add_records(study, user, readings, command_id(request, user.pk))
    except Refusal as refusal:
        return as_page(request, refusal, _TEMPLATE, _forms(request, user, study))
    notes = [note for reading in readings for note in _notes_on(reading)]
    for note in notes[:_MAX_NOTES_SHOWN]:
        messages.warning(request, note)
    if not added:
        context = _forms(request, user, study)
        return render(request, _TEMPLATE, context, status=HTTPStatus.BAD_REQUEST)
    counts = {"added": len(added), "all": len(readings)}
    messages.info(request, _("Games added as chapters: %(added)d of %(all)d.") % counts)
    return redirect(added[0])


@require_form_methods
@user_required
@accepts(ChapterForm)
def edit(request: HttpRequest, user: User, study_id: str, chapter_id: str) -> HttpResponse:
    chapter = _editable_chapter(study_id, chapter_id, user)
    facts, earlier = (
        chapter.heading["facts"],
        chapter.study.chapters.filter(order__lt=chapter.order),
    )
    initial = {"title": chapter.title, "blue": facts.get("PB"), "red": facts.get("PW")}
    form = ChapterForm(post_data(request), initial=initial | {"place": earlier.count() + 1})
    if form.is_valid():
        chapters.describe(chapter, user, **form.cleaned_data)
        return redirect(chapter)
    context = {"study": chapter.study, "chapter": chapter, "form": form}
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    return render(request, "studies/chapter.html", context, status=status)


@require_POST
@user_required
def delete(request: HttpRequest, user: User, study_id: str, chapter_id: str) -> HttpResponse:
    chapter = _editable_chapter(study_id, chapter_id, user)
    chapters.delete(chapter, user)
    return redirect(chapter.study)


def _editable(study_id: str, user: User) -> Access:
    access = Access(lookup.study_for(study_id, user.pk))
    access.check_editor(user)
    return access


def _editable_chapter(study_id: str, chapter_id: str, user: User) -> Chapter:
    access = _editable(study_id, user)
    chapter = get_object_or_404(access.study.chapters, pk=chapter_id)
    access.check_chapter(chapter, user.pk)
    return chapter


def _forms(request: HttpRequest, user: User, study: Study) -> dict[str, object]:
    return {
        "study": study,
        "form": TitledBoardForm(),
        "game_form": GameChapterForm(user=user),
        **uploads.form_context(request),
    }


def _notes_on(reading: Reading) -> list[str]:
    place = _("%(file)s, game %(number)d") % {"file": reading.file, "number": reading.number}
    notes = reading.game.assumed if isinstance(reading.game, Digest) else [reading.game]
    return [f"{place}: {note.render(_)}" for note in notes]
