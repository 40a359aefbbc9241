"""The JSON views that the study board's script calls. They are not a public interface."""

from functools import partial
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404

from accounts import rate_limits
from accounts.authentication import authenticated_user, authenticated_user_id
from accounts.models import User
from accounts.repeats import command_id, create_once
from accounts.requests import LoggedOut, ajax_view, json_post
from games.lobby import starting_positions
from games.models import Game
from games.views.lookup import find_game
from kropki.sentences import Sentence, gettext_noop
from kropki.sgf import writer
from realtime.refusals import SocketRefusal
from runtime.downloads import SGF_CONTENT_TYPE, filename_headers
from runtime.errors import Refusal
from runtime.json_input import NoFields, parse
from runtime.posts import MAX_UPLOAD_BYTES, accepts_json
from studies import advice, chapters, exercises, lookup, pupil_names, services
from studies.access import Access
from studies.drafts import MAX_LINE_BYTES, PositionRequest
from studies.editing.corrections import CorrectionRequest
from studies.editing.operations import Batch
from studies.editing.service import apply_all
from studies.judge import JudgeRequest, judge
from studies.leads import LeadsRequest
from studies.models import Study
from studies.replaying import read_study, replayed, run_replay
from studies.reviews import attempts
from studies.reviews import services as reviews
from studies.rows import Content


@accepts_json(MAX_LINE_BYTES)
@ajax_view
def judge_step(request: HttpRequest) -> HttpResponse:
    return JsonResponse(judge(parse(JudgeRequest, request.body)))


@accepts_json(MAX_LINE_BYTES)
@ajax_view
def leads(request: HttpRequest) -> HttpResponse:
    payload = parse(LeadsRequest, request.body)
    return JsonResponse({"leads": run_replay(payload.leads)})


@accepts_json(MAX_UPLOAD_BYTES)
@ajax_view
def export_sgf(request: HttpRequest) -> HttpResponse:
    payload, record = read_study(request.body, writer.write)
    headers = filename_headers(payload.title, "sgf")
    return HttpResponse([record, "\n"], SGF_CONTENT_TYPE, headers=headers)


@accepts_json(MAX_UPLOAD_BYTES)
@ajax_view
def save(request: HttpRequest) -> HttpResponse:
    member = authenticated_user(request)
    if member is None:
        raise LoggedOut
    payload, content = read_study(request.body, Content.of)
    games = Game.objects.accessible_to(member)
    if has_pupil := games.filter(pk=payload.game or "", has_pupil=True).exists():
        content.heading["facts"] = pupil_names.without_names(content.heading["facts"])
    if payload.study:
        study, key = lookup.study_for(payload.study, member.pk), command_id(request, member.pk)
        chapter = chapters.add(study, member, payload.title, content, key)
        return JsonResponse({"url": chapter.get_absolute_url(), "chapter": chapter.pk})
    if member.is_guest:
        text = gettext_noop("Only a member can save a study. Sign up first.")
        raise Refusal(Sentence(text), status=HTTPStatus.FORBIDDEN)
    title, is_private = payload.title, payload.is_private or has_pupil
    create = partial(services.create, member, title, content, title, is_private=is_private)
    study = create_once(request, member, Study, create)
    return JsonResponse({"url": study.get_absolute_url(), "study": study.pk})


@accepts_json(MAX_LINE_BYTES)
@ajax_view
def edit(request: HttpRequest, study_id: str) -> HttpResponse:
    batch, user = parse(Batch, request.body), authenticated_user(request)
    if user is None or user.pk != batch.user:
        raise LoggedOut
    study = Study.objects.accessible_to(user.pk).without_long_columns()
    if (found := study.filter(pk=study_id).first()) is None:
        raise SocketRefusal("not-found")
    return JsonResponse({"outcomes": apply_all(found, user, batch.operations)})


@json_post(exercises.ExerciseAttempt)
def attempt_exercise(
    request: HttpRequest,
    user: User,
    attempt: exercises.ExerciseAttempt,
    study_id: str,
    chapter_id: str,
) -> HttpResponse:
    rate_limits.hit("study_edits", str(user.pk))
    study = lookup.study_for(study_id, user.pk)
    chapter = get_object_or_404(study.chapters.exclude(exercise=""), pk=chapter_id)
    Access(study).check_chapter(chapter, user.pk)
    return JsonResponse(exercises.judge(chapter, user, attempt))


@accepts_json(MAX_LINE_BYTES)
@ajax_view
def correct(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"steps": run_replay(parse(CorrectionRequest, request.body).steps)})


@accepts_json(MAX_LINE_BYTES)
@ajax_view
def store_position(request: HttpRequest) -> HttpResponse:
    payload = parse(PositionRequest, request.body)
    rate_limits.hit("study_saves", rate_limits.client_ip(request))
    return JsonResponse({"id": starting_positions.store(*replayed(payload.tree)).pk})


@accepts_json(MAX_LINE_BYTES)
@ajax_view
def suggest(request: HttpRequest) -> HttpResponse:
    payload = parse(advice.AdviceRequest, request.body)
    return JsonResponse(advice.analyse(_client(request), authenticated_user(request), payload))


@ajax_view
def review(request: HttpRequest, game_id: str) -> HttpResponse:
    parse(NoFields, request.body or b"{}")
    game = find_game(request, game_id)
    user_id, address = authenticated_user_id(request), rate_limits.client_ip(request)
    return JsonResponse(reviews.ask_for(game, user_id, address))


@ajax_view
def try_again(request: HttpRequest, game_id: str) -> HttpResponse:
    game = find_game(request, game_id)
    attempt = parse(attempts.Attempt, request.body)
    user_id = authenticated_user_id(request)
    return JsonResponse(attempts.grade(_client(request), game, user_id, attempt))


def _client(request: HttpRequest) -> str:
    # A class shares one address, but each of its browsers has a CSRF secret of its own.
    return str(authenticated_user_id(request) or f"visitor {request.META.get('CSRF_COOKIE')}")
