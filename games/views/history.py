from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from accounts import rate_limits
from accounts.authentication import authenticated_user
from games.fields import PRESET_SIZES
from games.history.exports import export_response
from games.history.filters import Filters
from games.history.players import Player, suggestions
from games.history.search import Search
from games.history.summary import rows_of, summary_of
from kropki.sentences import Sentence, printable
from runtime.errors import Refusal, as_text


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    """Lists finished games. With no filters: the viewer's own, or everyone's if they have none."""
    viewer, query = authenticated_user(request), request.GET.dict()
    is_newcomer = False
    if viewer and not query:
        is_newcomer = not Search(viewer, player=Player.of(viewer)).page(size=1).games
        query["player"] = "" if is_newcomer else viewer.nick
    filters = Filters(query, viewer, tz=timezone.get_current_timezone_name(), match="start")
    display_options = {name: filters.data[name] for name in ("tz", "match")}
    chosen = {field.name: query[field.name] for field in filters.visible_fields() if field.data}
    chosen |= {"event": query["event"]} if query.get("event") else {}
    context = {
        "filters": filters,
        "tab": _tab(chosen, viewer.nick if viewer else None),
        # An empty player keeps "everyone's" from turning into "mine".
        "query": urlencode(
            {
                "player": "",
                **chosen,
                **{name: query[name] for name in display_options if name in query},
            }
        ),
        "export_query": urlencode(chosen | display_options),
        "is_newcomer": is_newcomer,
        "preset_sizes": PRESET_SIZES,
    }
    if not filters.is_valid():
        return render(request, "games/history.html", context, status=HTTPStatus.BAD_REQUEST)
    search = filters.search()
    page = search.page(filters.cleaned_data["after"])
    context |= {"page": page, "rows": rows_of(search, page.games), "search": search}
    # Unfiltered, it would only say that the site has many games.
    if context["tab"] != "all":
        context["summary"] = summary_of(search)
    with timezone.override(filters.cleaned_data["tz"]):
        return render(request, "games/history.html", context)


@require_safe
def names(request: HttpRequest) -> HttpResponse:
    """Returns autocomplete suggestions for a player's name."""
    rate_limits.hit("name_searches", rate_limits.client_ip(request))
    prefix = printable(request.GET.get("q", "")[:100])
    return JsonResponse({"names": suggestions(prefix, authenticated_user(request))})


def _tab(chosen: dict[str, str], own_nick: str | None) -> str:
    tabs = {"all": {}, "mine": {"player": own_nick}, "imported": {"source": "imported"}}
    return next((name for name, filters in tabs.items() if filters == chosen), "")


@require_safe
def export(request: HttpRequest) -> HttpResponseBase:
    filters = Filters(request.GET, authenticated_user(request))
    if not filters.is_valid():
        errors = (f"{name}: {' '.join(map(str, texts))}" for name, texts in filters.errors.items())
        message = Sentence("%(errors)s", errors="\n".join(errors))
        return as_text(Refusal(message, "bad-filters", HTTPStatus.BAD_REQUEST))
    try:
        rate_limits.hit("exports", rate_limits.client_ip(request))
        return export_response(filters.search())
    except Refusal as refusal:
        return as_text(refusal)
