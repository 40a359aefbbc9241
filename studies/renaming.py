"""Keeps the players' names true in the study of a game, which has no owner to correct them."""

from games.models import Game, Seat
from games.models.game import GameQuerySet
from studies import chapters, log
from studies.models import Study


def on_records_changed(games: GameQuerySet, **signal: object) -> None:
    for study_id, game_id, title in Study.objects.filter(game__in=games).values_list(
        "pk", "game", "title"
    ):
        blue, red = map(_name_at, Game.objects.with_players().get(pk=game_id).sides)
        if (new_title := chapters.clean_title(f"{blue} – {red}")) == title:
            continue
        with log.locked(study_id) as study:
            for chapter in study.chapters.filter(pk=study_id):
                own_title = new_title if chapter.title == title else chapter.title
                chapters.set_names(chapter, own_title, blue, red)
            log.revise(study, title=new_title)


def _name_at(seat: Seat) -> str:
    if not seat.name:
        # An account that is being deleted loses its name before its seat.
        seat.user = None
    return str(seat)
