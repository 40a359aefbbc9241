from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from tqdm import tqdm

from accounts.models import User
from games.services.imports import store_all
from kropki.sentences import printable
from kropki.sgf.digest import Digest, Reading, read_games
from kropki.sgf.errors import BadRecord
from kropki.sgf.record import contents_of


class Command(BaseCommand):
    help = "Stores the games in SGF files, and in the .sgf files under folders."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument(
            "--user", metavar="NICK", help="whose imports they are; by default everyone sees them"
        )

    def handle(self, *args: Any, paths: list[Path], user: str | None, **options: Any) -> None:
        call_command("migrate", verbosity=0, interactive=False)
        importer = User.objects.called(user).first() if user else None
        if user and not importer:
            raise CommandError(f"Nobody here is called {user}.")
        files = [file for path in paths for file in _files_at(path)]
        if not files:
            raise CommandError("There is no .sgf file in those folders.")
        counts: Counter[str] = Counter()
        for file in tqdm(files, unit="file", disable=options["verbosity"] == 0):
            for (name, number, read), game, is_new in store_all(_readings(file), importer):
                counts["refused" if game is None else "new" if is_new else "known"] += 1
                for note in read.assumed if isinstance(read, Digest) else [f"Refused. {read}"]:
                    with tqdm.external_write_mode():
                        self.stdout.write(printable(f"{name}, game {number}: {note}"))
        self.stdout.write(
            f"Imported: {counts['new']}. Already stored: {counts['known']}."
            f" Refused: {counts['refused']}."
        )
        if counts["refused"]:
            raise CommandError("Some games were refused.")


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("*") if file.suffix.lower() == ".sgf")


def _readings(file: Path) -> Iterator[Reading]:
    try:
        yield from read_games(str(file), contents_of(file))
    except BadRecord as error:
        yield Reading(str(file), 1, error.sentence)
