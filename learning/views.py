from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.requests import ajax_view, require_form_methods
from kropki import Variant
from learning.examples import Answer, example_json, lesson_json, verdict_json
from learning.lessons import LESSONS
from runtime.json_input import parse
from runtime.posts import accepts_json

_EXAMPLES = {
    "basics": ("recapture", Variant.OLD_STANDARD),
    "territory": ("pointing", Variant.TERRITORY),
    "count": ("count", Variant.TERRITORY),
    "stop": ("stop", Variant.NO_TERRITORY),
    "trap": ("pools", Variant.OLD_STANDARD),
}


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    examples = {name: example_json(*source) for name, source in _EXAMPLES.items()}
    return render(request, "learning/rules.html", {"examples": examples})


@require_form_methods
@accepts_json()
def tutorial(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST":
        return _check_answer(request)
    return render(request, "learning/tutorial.html", {"lessons": [*map(lesson_json, LESSONS)]})


@ajax_view
def _check_answer(request: HttpRequest) -> HttpResponse:
    return JsonResponse(verdict_json(parse(Answer, request.body)))
