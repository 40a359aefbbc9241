from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from accounts import rates
from accounts.requests import user_of
from games.fields import USUAL_SIZES
from games.history import files
from games.history.filters import Filters
from games.history.search import Search


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    """With no filters: the viewer's own games, or everyone's until there are any."""
    viewer, query = user_of(request), request.GET.dict()
    is_newcomer = False
    if viewer and not query:
        is_newcomer = not Search(viewer, player=viewer).page(size=1).games
        query["player"] = "" if is_newcomer else viewer.nick
    filters = Filters(query)
    chosen = {field.name: query[field.name] for field in filters.visible_fields() if field.data}
    context = {
        "filters": filters,
        "tab": _tab(chosen, viewer.nick if viewer else None),
        # An empty player keeps "everyone's" from turning into "mine".
        "query": urlencode({"player": "", **chosen}),
        "is_newcomer": is_newcomer,
        "usual_sizes": USUAL_SIZES,
    }
    if not filters.is_valid():
        return render(request, "games/history.html", context, status=HTTPStatus.BAD_REQUEST)
    page = filters.search(viewer).page(filters.cleaned_data["after"])
    return render(request, "games/history.html", context | {"page": page})


def _tab(chosen: dict[str, str], own_nick: str | None) -> str:
    tabs = {"all": {}, "mine": {"player": own_nick}, "imported": {"source": "imported"}}
    return next((name for name, filters in tabs.items() if filters == chosen), "")


@require_safe
def export(request: HttpRequest) -> HttpResponseBase:
    filters = Filters(request.GET)
    if not filters.is_valid():
        faults = (f"{name}: {' '.join(map(str, why))}" for name, why in filters.errors.items())
        return files.refusal("\n".join(faults), HTTPStatus.BAD_REQUEST)
    try:
        rates.spend("exports", rates.address_of(request))
    except rates.TooOften as error:
        return files.refusal(str(error), HTTPStatus.TOO_MANY_REQUESTS)
    return files.collection_of(filters.search(user_of(request)))
