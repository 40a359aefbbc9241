"""Each month's public games, as one compressed SGF file in the data folder.

A file is withheld from the moment that one of its records changes, and is written again.
"""

import gzip
import os
import re
import time
from contextlib import suppress
from datetime import UTC, date, timedelta
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django_tasks import task

from games.history.search import Cursor, Search
from games.history.trees import trees_of
from games.models import DumpRevision
from games.models.game import GameQuerySet
from kropki.sgf.writer import encode_sgf
from runtime import timestamps

_FILE_NAME = re.compile(r"kropki-([0-9]{4}-(?:0[1-9]|1[0-2]))\.sgf\.gz")
_BATCH_SIZE = 100
# The default, 9, takes three times as long to save a two-hundredth.
_COMPRESS_LEVEL = 6
_ABANDONED_AFTER_SECONDS = 24 * 60 * 60


class Dump(NamedTuple):
    month: date
    """Its first day."""

    @property
    def path(self) -> Path:
        return _folder() / f"kropki-{self.month:%Y-%m}.sgf.gz"

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    @property
    def is_current(self) -> bool:
        return DumpRevision.objects.filter(month=self.month, written=F("current")).exists()

    def write(self) -> int:
        """Returns the number of games. The file gets its name only once it is whole."""
        while True:
            draft = _Draft.begin(self)
            try:
                while not draft.is_whole:
                    draft = draft.extended()
                if draft.publish():
                    return draft.games
            finally:
                draft.path.unlink(missing_ok=True)


class _Draft(NamedTuple):
    """A file that is being written. Its fields are JSON, so that tasks can hand it on."""

    month: str
    revision: int
    name: str
    size: int = 0
    games: int = 0
    after: tuple[int, str] | None = None
    is_whole: bool = False

    @classmethod
    def begin(cls, dump: Dump) -> "_Draft":
        _folder().mkdir(exist_ok=True)
        revision = DumpRevision.objects.get_or_create(month=dump.month)[0].current
        draft = cls(dump.month.isoformat(), revision, f"draft-{uuid4().hex}")
        draft.path.touch()
        return draft

    @property
    def dump(self) -> Dump:
        return Dump(date.fromisoformat(self.month))

    @property
    def path(self) -> Path:
        return _folder() / self.name

    @property
    def is_wanted(self) -> bool:
        revisions = DumpRevision.objects.filter(month=self.month, current=self.revision)
        return self.path.exists() and revisions.exclude(written=self.revision).exists()

    def extended(self) -> "_Draft":
        """Adds the next batch of games. A gzip file may be made of several members."""
        month = self.dump.month
        last_day = (month + timedelta(days=31)).replace(day=1) - timedelta(days=1)
        after = Cursor(timestamps.to_datetime(self.after[0]), self.after[1]) if self.after else None
        # With no viewer, a search finds only what everyone's history lists.
        page = Search(source="played", since=month, until=last_day).page(after, _BATCH_SIZE)
        games = [game for game in page.games if game.counts]
        trees = trees_of(games)
        for game, tree in zip(games, trees, strict=True):
            tree.facts["GN"] = game.pk
        member = gzip.compress(b"".join(map(encode_sgf, trees)), _COMPRESS_LEVEL)
        # A task that runs again must not add its games twice.
        os.truncate(self.path, self.size)
        with self.path.open("ab") as file:
            file.write(member)
        last = page.next
        return self._replace(
            size=self.size + len(member),
            games=self.games + len(games),
            after=(timestamps.from_datetime(last.ended_at), last.game_id) if last else None,
            is_whole=last is None,
        )

    @transaction.atomic
    def publish(self) -> bool:
        """Gives the file its name, unless a record has changed since it was begun."""
        revisions = DumpRevision.objects.filter(month=self.month, current=self.revision)
        if not revisions.update(written=self.revision):
            return False
        self.path.replace(self.dump.path)
        return True


def stored() -> list[Dump]:
    """Newest first."""
    names = (_FILE_NAME.fullmatch(path.name) for path in _folder().glob("kropki-*"))
    return sorted(
        (Dump(date.fromisoformat(f"{name[1]}-01")) for name in names if name), reverse=True
    )


def on_records_changed(games: GameQuerySet, **signal: object) -> None:
    listed = games.listed().finished().played_here()
    months = [moment.date() for moment in listed.datetimes("ended_at", "month", tzinfo=UTC)]
    # A file that is out of date already has a task, which sees the change.
    files = [dump for dump in stored() if dump.month in months and dump.is_current]
    # Also for a month with no file, since its first one may be under way.
    DumpRevision.objects.bulk_create(
        [DumpRevision(month=month) for month in months], ignore_conflicts=True
    )
    DumpRevision.objects.filter(month__in=months).update(current=F("current") + 1)
    for dump in files:
        rewrite.enqueue(month=dump.month.isoformat())


def rewrite_outdated() -> None:
    """Finds the files that no task is left for, such as those that the database does not know."""
    for dump in stored():
        if not dump.is_current:
            rewrite.enqueue(month=dump.month.isoformat())
    for draft in _folder().glob("draft-*"):
        with suppress(FileNotFoundError):
            if draft.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                draft.unlink()


@task(priority=-10)
def rewrite(*, month: str, progress: list[Any] | None = None) -> None:
    """Adds one batch to a new file, and queues the next."""
    draft = _Draft(*progress) if progress else _Draft.begin(Dump(date.fromisoformat(month)))
    dump = draft.dump
    # The operator may have deleted the file meanwhile.
    if draft.is_wanted and dump.path.exists():
        draft = draft.extended()
        if not draft.is_whole:
            rewrite.enqueue(month=month, progress=list(draft))
            return
        draft.publish()
    draft.path.unlink(missing_ok=True)
    if dump.path.exists() and not dump.is_current:
        rewrite.enqueue(month=month)


def _folder() -> Path:
    return settings.DATA_DIR / "dumps"
