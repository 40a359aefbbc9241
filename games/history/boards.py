"""What every page with a study board needs."""

from django.contrib import messages
from django.http import HttpRequest

from games.history.places import BadPlace, find_place
from kropki.serial import Json
from kropki.tree import Tree
from kropki.tree_json import tree_json


def board_context(request: HttpRequest, tree: Tree, query: str = "") -> Json:
    """`query` is what the page's address needs besides the position."""
    stored_steps = len(tree.steps)
    try:
        shown = find_place(tree, request.GET.dict())
    except BadPlace as error:
        messages.error(request, str(error))
        del tree.steps[stored_steps:]
        shown = tree.main_line()[-1]
    data = {"tree": tree_json(tree), "stored_steps": stored_steps, "shown": shown, "query": query}
    return {"board_data": data, "tree": tree, "picture": picture_of_page(request)}


def picture_of_page(request: HttpRequest) -> str:
    address = f"{request.path.rstrip('/')}.png?{request.GET.urlencode()}"
    return request.build_absolute_uri(address.rstrip("?"))
