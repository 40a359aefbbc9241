import os
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from tqdm import tqdm

from accounts.models import User
from games.history.imports import store_all
from kropki.sentences import printable
from kropki.sgf.digest import summarize_records
from kropki.sgf.record import read_file
from runtime.arguments import add_encoding_option

SUFFIXES = (".sgf", ".sgftochki", ".sav")
_SUFFIXES_IN_WORDS = ", ".join(SUFFIXES[:-1]) + f" or {SUFFIXES[-1]}"


class Command(BaseCommand):
    help = f"Stores the games in files, and in each {_SUFFIXES_IN_WORDS} file under folders."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        audience = parser.add_mutually_exclusive_group(required=True)
        audience.add_argument("--user", metavar="NICK", help="list them for this person only")
        audience.add_argument(
            "--publish", action="store_true", help="list them in everyone's history"
        )
        add_encoding_option(parser)

    def handle(self, *args: Any, paths: list[Path], user: str | None, **options: Any) -> None:
        call_command("migrate", verbosity=0, interactive=False)
        importer = User.objects.with_nick(user).first() if user else None
        if not importer and not options["publish"]:
            raise CommandError(f'Nobody here is called "{user}".')
        files = [file for path in paths for file in self._find_files(path)]
        if not files:
            raise CommandError(f"There is no {_SUFFIXES_IN_WORDS} file in those folders.")
        encoding = options["encoding"]
        counts: Counter[str] = Counter()
        for file in tqdm(files, unit="file", disable=options["verbosity"] == 0):
            readings = summarize_records(str(file), read_file(file, encoding))
            for (name, number, _), notes, game, is_new in store_all(readings, importer):
                counts["refused" if game is None else "new" if is_new else "known"] += 1
                place = f"{name}, game {number}:" + ("" if game else " Refused.")
                for note in notes:
                    with tqdm.external_write_mode():
                        self.stdout.write(printable(f"{place} {note}"))
        self.stdout.write(
            f"Imported: {counts['new']}. Already stored: {counts['known']}."
            f" Refused: {counts['refused']}."
        )
        if counts["refused"]:
            raise CommandError("Some games were refused.")

    def _find_files(self, path: Path) -> Iterator[Path]:
        """Yields the path if it is a file, or else the records under it. Prints what it skips."""
        if not path.is_dir():
            yield path
            return
        for folder, folders, files in os.walk(path, onerror=self._skip_folder):
            folders.sort()
            for link in filter(Path.is_symlink, (Path(folder, name) for name in folders)):
                self._skip(link, "Links to folders are not followed.")
            for file in sorted(Path(folder, name) for name in files):
                if file.suffix.lower() in SUFFIXES:
                    yield file
                else:
                    self._skip(file, f"Its name does not end in {_SUFFIXES_IN_WORDS}.")

    def _skip_folder(self, error: OSError) -> None:
        self._skip(Path(error.filename), f"The folder cannot be read: {error.strerror}.")

    def _skip(self, path: Path, reason: str) -> None:
        self.stdout.write(printable(f"{path}: Skipped. {reason}"))
