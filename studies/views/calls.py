"""What the study board's script asks for. These addresses are no public interface."""

from functools import wraps
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from pydantic import BaseModel, Field, ValidationError

from accounts import rate_limits
from accounts.authentication import authenticated_user
from accounts.requests import View
from games.history.files import file_of
from games.models import Game
from kropki import IllegalMove
from runtime.errors import Refusal, as_json
from studies import advice, judge, reviews, services
from studies.drafts import Draft
from studies.leads import LeadsQuestion
from studies.replaying import NotReplayed, replayed, run_replay


class Submission(BaseModel):
    tree: Draft
    title: str = ""
    id: str | None = Field(None, pattern="^[0-9A-Za-z]{1,20}$")
    revision: int = Field(0, ge=0, lt=2**31)


class AdviceRequest(BaseModel):
    tree: Draft
    game: str | None = Field(None, pattern="^[0-9A-Za-z]{1,20}$")
    """The finished game that the board shows, whose own positions stay open to advice."""


def script_call(view: View) -> View:
    """Answers every refusal with a sentence that the page can show."""

    @require_POST
    @wraps(view)
    def answering(request: HttpRequest, **arguments: str) -> HttpResponse:
        try:
            rate_limits.hit("study_moves", rate_limits.client_ip(request))
            return view(request, **arguments)
        except Refusal as refusal:
            return as_json(refusal)
        except (services.NotSaved, advice.NoAdvice) as error:
            return refused(str(error), HTTPStatus.CONFLICT)
        except (IllegalMove, NotReplayed) as error:
            return refused(error.sentence.say(_))
        except ValueError as error:
            fault = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
            return refused(_("The message was not understood: %(fault)s") % {"fault": fault})

    return answering


def refused(why: str, status: int = HTTPStatus.BAD_REQUEST) -> HttpResponse:
    return JsonResponse({"refusal": why}, status=status)


@script_call
def ask_the_rules(request: HttpRequest) -> HttpResponse:
    return JsonResponse(judge.answer(judge.Question.model_validate_json(request.body)))


@script_call
def leads(request: HttpRequest) -> HttpResponse:
    question = LeadsQuestion.model_validate_json(request.body)
    return JsonResponse({"leads": run_replay(question.leads)})


@script_call
def as_sgf(request: HttpRequest) -> HttpResponse:
    sent = Submission.model_validate_json(request.body)
    return file_of(request, replayed(sent.tree)[0], sent.title, "sgf")


@script_call
def save(request: HttpRequest) -> HttpResponse:
    member = authenticated_user(request)
    if member is None or member.is_guest:
        return refused(_("Only a member can save a study. Sign up first."), HTTPStatus.FORBIDDEN)
    sent = Submission.model_validate_json(request.body)
    tree = replayed(sent.tree)[0]
    if sent.id:
        study = services.update(sent.id, sent.revision, member, sent.title, tree)
    else:
        study = services.create(member, sent.title, tree)
    return JsonResponse(
        {"id": study.pk, "url": study.get_absolute_url(), "revision": study.revision}
    )


@script_call
def suggest(request: HttpRequest) -> HttpResponse:
    asked = AdviceRequest.model_validate_json(request.body)
    tree, position = replayed(asked.tree)
    source = Game.objects.filter(pk=asked.game).first() if asked.game else None
    moves = advice.suggest(_person(request), tree, position, request.user.pk, source)
    return JsonResponse({"moves": moves})


@script_call
def review(request: HttpRequest, game_id: str) -> HttpResponse:
    game = get_object_or_404(Game.objects.with_players(), pk=game_id)
    return JsonResponse(reviews.advance(_person(request), game, request.user.pk))


def _person(request: HttpRequest) -> str:
    return str(request.user.pk or rate_limits.client_ip(request))
