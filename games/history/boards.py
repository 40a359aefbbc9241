"""What every page with a study board needs."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest

from games.history.places import BadPlace, find_place
from kropki import Variant
from kropki.scoring import recorded_lead
from kropki.serial import Json, count_json
from kropki.tree import Tree
from kropki.tree_json import mark_json, step_json, tree_json
from kropki.variants.count import count


def board_context(request: HttpRequest, tree: Tree, query: str = "") -> Json:
    """`query` is what the page's address needs besides the position."""
    linked = replace(tree, steps=list(tree.steps))
    try:
        shown = find_place(linked, request.GET.dict())
    except BadPlace as error:
        messages.error(request, str(error))
        linked, shown = tree, tree.main_line()[-1]
    data = {
        "tree": tree_json(tree),
        "linked_steps": [step_json(step) for step in linked.steps[len(tree.steps) :]],
        "shown": shown,
        "shown_marks": [mark_json(mark) for mark in linked.steps[shown].marks],
        "query": query,
        "komi": tree.komi,
        "final_count": _final_count(tree),
    }
    return {
        "board_data": data,
        "tree": tree,
        "captured": tree.steps[tree.main_line()[-1]].score,
        "picture": picture_of_page(request),
    }


def _final_count(tree: Tree) -> Json | None:
    """The count at the end of the main line, if a count may have decided the game."""
    margin = recorded_lead(tree.facts.get("RE", ""))
    if tree.options.variant is not Variant.TERRITORY or margin is None:
        return None
    position = tree.position_at(tree.main_line()[-1])
    return count_json(count(position.board, position.to_move)) if position.board.free else None


def picture_of_page(request: HttpRequest) -> str:
    address = f"{request.path.rstrip('/')}.png?{request.GET.urlencode()}"
    return request.build_absolute_uri(address.rstrip("?"))
