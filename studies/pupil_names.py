"""Keeps pupils' nicks out of every study but those of their own class."""

import re
from collections.abc import Callable
from functools import partial

from django.db.models.functions import Length
from django.utils.translation import gettext as _

from accounts.models import User
from games.history.trees import tree_of
from games.models import Game
from kropki.serial import Json
from kropki.tree import Tree
from studies import nodes
from studies.models import Chapter, Study
from studies.models.study import MAX_TITLE_LENGTH
from studies.rows import encoded

# An event's name may give the school away.
_TELLING_FACTS = {"PB", "PW", "BR", "WR", "EV", "RO"}


def classrooms_in(game: Game) -> set[str]:
    return {seat.user.classroom_id for seat in game.sides if seat.user and seat.user.classroom_id}


def may_follow(game: Game, classroom_id: str | None) -> bool:
    """Whether a study, of this class or of none, may show the game while it runs."""
    return not game.has_pupil or classroom_id in classrooms_in(game)


def title_for(game: Game, classroom_id: str | None) -> str:
    return game.title if _may_name(game, classroom_id) else _("A pupil's game")


def tree_for(game: Game, classroom_id: str | None) -> Tree:
    tree = tree_of(game)
    if not _may_name(game, classroom_id):
        tree.facts = without_names(tree.facts)
    return tree


def without_names(facts: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in facts.items() if name not in _TELLING_FACTS}


def erase(study: Study, classroom_id: str) -> None:
    """Replaces a class's nicks in every text of a new copy of one of its studies."""
    nicks = User.objects.filter(classroom=classroom_id).values_list("nick", flat=True)
    if not nicks:
        return
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, nicks))})(?!\w)", re.IGNORECASE)
    replace = partial(pattern.sub, _("Pupil"))
    study.title = replace(study.title)[:MAX_TITLE_LENGTH]
    study.description = replace(study.description)
    study.save(update_fields=["title", "description"])
    for chapter in study.chapters.all():
        _erase_in(chapter, replace)


def _may_name(game: Game, classroom_id: str | None) -> bool:
    return not game.has_pupil or (classroom_id is not None and game.classroom() == classroom_id)


def _erase_in(chapter: Chapter, replace: Callable[[str], str]) -> None:
    facts = {name: replace(value) for name, value in chapter.heading["facts"].items()}
    chapter.set_heading(chapter.heading | {"facts": facts})
    chapter.title = replace(chapter.title)[:MAX_TITLE_LENGTH]
    chapter.save(update_fields=["title", "heading", "size"])
    noted = chapter.nodes.alias(size=Length("notes")).filter(size__gt=len(encoded({})))
    patch = nodes.Patch()
    for row in nodes.find(chapter, list(noted.values_list("key", flat=True))).values():
        if (notes := _replaced_in(row.notes, replace)) != row.notes:
            patch.replaced.append((row, row._replace(notes=notes)))
    if patch:
        nodes.write(chapter, patch)


def _replaced_in(notes: Json, replace: Callable[[str], str]) -> Json:
    """Takes a node's notes, or one of its marks."""
    texts = {name: replace(notes[name]) for name in ("comment", "label") if name in notes}
    marks = [_replaced_in(mark, replace) for mark in notes.get("marks", ())]
    return notes | texts | ({"marks": marks} if marks else {})
