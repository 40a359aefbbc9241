"""Copies a running game's turns into the chapters that follow it, whenever someone looks."""

from django.db.models import F, QuerySet

from games.models import Game
from runtime import ids
from studies import log, nodes, pupil_names, rows
from studies.models import Chapter
from studies.nodes import Patch
from studies.rows import ROOT_KEY, Row, text_of


def lags(study_id: str) -> bool:
    return _behind(study_id).exists()


def catch_up(study_id: str) -> None:
    for chapter in _behind(study_id):
        if game := Game.objects.with_players().filter(pk=chapter.game_id or "").first():
            _catch_up(chapter, game)


def _behind(study_id: str) -> QuerySet[Chapter]:
    return Chapter.objects.filter(study=study_id, game_seq__lt=F("game__seq"))


def _catch_up(chapter: Chapter, game: Game) -> None:
    tree = pupil_names.tree_for(game, chapter.study.classroom_id)
    turns = [Row.of("", "", step) for step in tree.steps[1:]]
    with log.locked(chapter.study_id) as study:
        stored = study.chapters.filter(pk=chapter.pk, game=game, game_seq__lt=game.seq).first()
        if stored is None:
            return
        patch = _patch(stored, turns)
        columns: dict[str, object] = {"game_seq": game.seq}
        if game.ended_at:
            stored.set_heading(rows.heading_of(tree))
            stored.save(update_fields=["heading", "size"])
            line = rows.digest_of(row.step for row in turns)
            columns |= {"game": None, "result_line": line}
            log.revise(study)
        nodes.write(stored, patch, **columns)
        if patch:
            change = {"chapter": stored.pk, "patch": patch.as_json()}
            log.append(study, change, None, **log.touched())


def _patch(chapter: Chapter, turns: list[Row]) -> Patch:
    """A turn that was taken back stays as a variation, and one that was foreseen becomes played."""
    patch, played = Patch(), nodes.played(chapter)
    parent, shared = ROOT_KEY, 0
    for row, turn in zip(played, turns, strict=False):
        if text_of(row.step) != text_of(turn.step):
            break
        if row.step != turn.step:
            patch.replaced.append((row, row._replace(step=turn.step)))
        parent, shared = row.key, shared + 1
    patch.replaced += [(row, row._replace(is_played=False)) for row in played[shared:]]
    siblings = nodes.children(chapter, [parent])[parent]
    for turn in turns[shared:]:
        twin = next((row for row in siblings if text_of(row.step) == text_of(turn.step)), None)
        if twin:
            patch.replaced.append((twin, twin._replace(step=turn.step, is_played=True)))
        else:
            patch.added.append(Row(ids.new_id(), parent, turn.step, {}, is_played=True))
        key = twin.key if twin else patch.added[-1].key
        if siblings and siblings[0].key != key:
            patch.orders[parent] = [key, *(row.key for row in siblings if row.key != key)]
        parent, siblings = key, nodes.children(chapter, [key])[key] if twin else []
    return patch
