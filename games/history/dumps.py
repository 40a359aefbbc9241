"""Each month's public games, as one compressed SGF file in the data folder."""

import gzip
import re
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.conf import settings

from games.history.exports import encode_sgf
from games.history.search import Search
from games.history.trees import trees_of
from kropki.results import Ending

_FILE_NAME = re.compile(r"kropki-([0-9]{4}-(?:0[1-9]|1[0-2]))\.sgf\.gz")
_BATCH_SIZE = 200


class Dump(NamedTuple):
    month: date
    """Its first day."""

    @property
    def path(self) -> Path:
        return _folder() / f"kropki-{self.month:%Y-%m}.sgf.gz"

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    def write(self) -> int:
        """Returns the number of games. The file gets its name only once it is whole."""
        _folder().mkdir(exist_ok=True)
        games = 0
        with TemporaryDirectory(dir=_folder()) as drafts:
            draft = Path(drafts, self.path.name)
            with gzip.open(draft, "wb") as file:
                for record in self._records():
                    file.write(record)
                    games += 1
            draft.replace(self.path)
        return games

    def _records(self) -> Iterator[bytes]:
        last_day = (self.month + timedelta(days=31)).replace(day=1) - timedelta(days=1)
        # With no viewer, a search finds only what everyone's history lists.
        for games in Search(source="played", since=self.month, until=last_day).pages(_BATCH_SIZE):
            played = [game for game in games if game.ending != Ending.ABORTED]
            for game, tree in zip(played, trees_of(played), strict=True):
                tree.facts["GN"] = game.pk
                yield encode_sgf(tree)


def stored() -> list[Dump]:
    """Newest first."""
    names = (_FILE_NAME.fullmatch(path.name) for path in _folder().glob("kropki-*"))
    return sorted(
        (Dump(date.fromisoformat(f"{name[1]}-01")) for name in names if name), reverse=True
    )


def _folder() -> Path:
    return settings.DATA_DIR / "dumps"
