"""How many games a search finds, and how they went for its player."""

from collections import Counter
from typing import NamedTuple

from games.history.search import Search
from games.history.totals import Results, result_for
from games.models import Game, Seat, Source
from kropki import Colour

MAX_COUNTED = 1000
"""Counting further would slow a search down as the site grows."""


class Summary(NamedTuple):
    games: int
    has_more: bool
    """Whether there are more games than those that were counted."""
    played: Results
    """The player's. With no player, they are Blue's."""
    imported: Results


class Row(NamedTuple):
    game: Game
    result: str | None = None
    """The key in `Results` for the list's owner, if they played in a game that counts."""
    own: Seat | None = None
    opponent: Seat | None = None


def summary_of(search: Search) -> Summary:
    columns = "pk", "source", "winner", "result", "is_unplayed", "is_annulled"
    found = list(search.newest(MAX_COUNTED + 1).values_list(*columns)[: MAX_COUNTED + 1])
    ids = [row[0] for row in found[:MAX_COUNTED]]
    colours = search.colours_in(ids) if search.player else dict.fromkeys(ids, Colour.BLUE)
    summary = Summary(len(ids), len(found) > len(ids), Counter(), Counter())
    for pk, source, winner, recorded, is_unplayed, is_annulled in found:
        counts = pk in colours and not (is_unplayed or is_annulled)
        if counts and (result := result_for(colours[pk], winner, recorded)):
            is_apart = search.player and source == Source.IMPORT
            (summary.imported if is_apart else summary.played)[result] += 1
    return summary


def rows_of(search: Search, games: list[Game]) -> list[Row]:
    colours = search.colours_in([game.pk for game in games])

    def row(game: Game) -> Row:
        if not (colour := colours.get(game.pk)):
            return Row(game)
        result = None if game.is_annulled else result_for(colour, game.winner, game.result)
        return Row(game, result, game.sides.of(colour), game.sides.of(colour.opponent))

    return [*map(row, games)]
