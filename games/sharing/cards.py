"""Serves preview cards. A page's card is at its address, followed by `card.png`."""

from collections.abc import Callable
from functools import wraps
from random import Random
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.formats import number_format
from django.views.decorators.http import require_safe

from accounts.models import SiteSettings
from games import labels
from games.history import picture_pool
from games.history.files import linked_step, names_in
from games.models import Terms
from games.sharing import card_picture
from games.sharing.card_picture import Card, Row
from kropki import Colour, starts
from kropki.colours import ByColour
from kropki.diagram import Diagram
from kropki.position import Position
from kropki.tree import Tree
from runtime.cookieless import cookieless
from runtime.downloads import filename_headers
from runtime.errors import Refusal, as_text

# A page also gives its card a new address at each change, for caches that ignore this.
MAX_AGE_SECONDS = 60


def card_view(describe: Callable[..., Card]) -> Callable[..., HttpResponse]:
    """Makes a view of a function that returns a card. To it, whoever asks is a visitor."""

    @cookieless
    @require_safe
    @wraps(describe)
    def view(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            card = describe(request, **arguments)._replace(site=str(SiteSettings.current()))
            png = picture_pool.cached(card_picture.png, card)
        except Refusal as refusal:
            return as_text(refusal)
        headers = filename_headers(card.title or card.site, "png")
        headers["Cache-Control"] = f"max-age={MAX_AGE_SECONDS}"
        return HttpResponse(png, "image/png", headers=headers)

    return view


def tree_card(
    request: HttpRequest,
    tree: Tree,
    title: str = "",
    numbered_line: str = "",
    final_score: ByColour[float] | None = None,
) -> Card:
    """The position that the URL names, with the players and its score. Raises `Refusal`."""
    end = tree.main_line()[-1]
    index, names, options = linked_step(request, tree, numbered_line), names_in(tree), tree.options
    score = final_score if final_score and index == end else tree.steps[index].score
    rows = tuple(map(Row, names, map(number_format, score), Colour))
    details = f"{labels.VARIANTS[options.variant]} · {options.width}×{options.height}"
    result = labels.recorded_outcome(tree.facts.get("RE", "")) if index == end else ""
    return Card(Diagram.at(tree, index), title, details, rows, result)


def opening_of(terms: Terms) -> Diagram:
    """The board of a game that has yet to begin. Four crosses will stand elsewhere."""
    if terms.starting_position:
        return Diagram.of(terms.starting_position.opening)
    set_up = starts.set_up(terms.options, Random(0))
    return Diagram.of(Position.opening(terms.options, set_up, Colour.BLUE))
