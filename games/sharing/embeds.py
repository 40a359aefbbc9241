"""Pages that other sites may frame. No other page may be."""

from collections.abc import Callable, Iterable
from functools import wraps
from http import HTTPStatus
from typing import Any, NamedTuple

from csp.decorators import csp_replace
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from games.history.files import linked_step, names_in
from games.sharing.wire import EmbedData, EmbeddedGame
from kropki.sentences import Sentence, gettext_noop
from kropki.tree import Tree
from kropki.tree_json import tree_json
from runtime.cookieless import cookieless
from runtime.errors import Refusal, as_page

_GONE = Sentence(gettext_noop("There is nothing at this address. It may have been deleted."))


class Chapter(NamedTuple):
    label: str
    address: str
    """Of its embed."""
    is_current: bool


def embed_view(show: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """Lets any site frame a view, to which everyone is then a visitor."""

    @cookieless
    @xframe_options_exempt
    @csp_replace({"frame-ancestors": None, "form-action": ["'none'"]})
    @never_cache
    @require_safe
    @wraps(show)
    def view(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return show(request, **arguments)
        except Http404:
            gone = Refusal(_GONE, "not-found", HTTPStatus.NOT_FOUND)
            return as_page(request, gone, "embed/refused.html")
        except Refusal as refusal:
            return as_page(request, refusal, "embed/refused.html")

    return view


def embed_response(
    request: HttpRequest,
    tree: Tree,
    title: str,
    address: str,
    *,
    chapters: Iterable[tuple[str, str, bool]] = (),
    numbered_line: str = "",
    game: EmbeddedGame | None = None,
) -> HttpResponse:
    """Shows a tree at the position that the URL names, in an `embed_view`. Raises `Refusal`.

    `address` is the whole page's, which is given the same query. Each of `chapters` is a `Chapter`.
    """
    end = tree.main_line()[-1]
    # As at its table, a running game is shown as it stands.
    shown = end if game and game["socket"] else linked_step(request, tree, numbered_line)
    query = request.GET.urlencode()
    context = {
        "title": title,
        "address": f"{address}?{query}" if query else address,
        "names": names_in(tree),
        "chapters": [Chapter(*each) for each in chapters],
        "embed_data": EmbedData(tree=tree_json(tree), shown=shown, end=end, game=game),
    }
    return render(request, "embed/page.html", context)
