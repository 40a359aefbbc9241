"""What every page with a study board needs."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext

from kropki import Variant, wire
from kropki.position_links import BadPositionLink, pinned, resolve_position_link
from kropki.scoring import recorded_lead
from kropki.serial import Json, count_json
from kropki.tree import Tree
from kropki.tree_json import mark_json, step_json, tree_json
from kropki.variants.count import count


def board_context(
    request: HttpRequest, tree: Tree, query: str = "", numbered_line: str = ""
) -> Json:
    """Returns the template context for a study board, at the position that the URL names.

    `query` is the part of the query string that links to other positions must keep.
    `numbered_line` is what the URL's `move` counts along, if not the main line.
    """
    linked, position_query = replace(tree, steps=list(tree.steps)), request.GET.urlencode()
    try:
        shown = resolve_position_link(linked, pinned(request.GET.dict(), numbered_line))
    except BadPositionLink as error:
        messages.error(request, error.sentence.render(gettext))
        linked, shown, position_query = tree, tree.main_line()[-1], query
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
        "position_query": position_query,
    }


def _final_count(tree: Tree) -> wire.Count | None:
    """The count at the end of the main line, if a count may have decided the game."""
    margin = recorded_lead(tree.facts.get("RE", ""))
    if tree.options.variant is not Variant.TERRITORY or margin is None:
        return None
    position = tree.position_at(tree.main_line()[-1])
    return count_json(count(position.board, position.to_move)) if position.board.free else None
