import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from kropki.sentences import printable
from kropki.sgf.errors import BadRecord
from kropki.sgf.record import read_file
from kropki.sgf.verdict import verdict_on
from runtime.arguments import add_encoding_option


class Command(BaseCommand):
    help = "Replays the games in records, and prints a verdict on each. It needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument("--json", action="store_true", help="one JSON object a line")
        add_encoding_option(parser)

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        failures = 0
        for file in files:
            for report in _reports(file, options["encoding"]):
                failures += "error" in report
                self.stdout.write(json.dumps(report) if options["json"] else _format_report(report))
        if failures:
            raise CommandError(f"Refused: {failures}.")


def _reports(file: str, encoding: str | None) -> Iterator[dict[str, Any]]:
    for record in read_file(Path(file), encoding):
        if not isinstance(record, BadRecord):
            yield {"file": file, **verdict_on(record)}
        elif record.illegal_move:
            yield {"file": file, "error": str(record), "illegal_move": record.illegal_move}
        else:
            yield {"file": file, "error": str(record)}


def _format_report(report: dict[str, Any]) -> str:
    if "error" in report:
        lines = [f"{report['file']}: refused. {report['error']}"]
    else:
        names, captured = report["players"], report["captured"]
        lines = [
            f"{report['file']}: {names['blue'] or 'Blue'} against {names['red'] or 'Red'}",
            f"Rules: {report['variant']}. Moves: {report['moves']}. Free points: {report['free']}.",
            f"Captured: Blue {captured['blue']}, Red {captured['red']}.",
            *([f"Komi: {report['komi']}, added to Red's score."] if "komi" in report else []),
            f"If the game ended here: {_format_lead(report['margin'])}.",
            *(
                f"If {colour.title()} pressed STOP: {_format_lead(margin)}."
                for colour, margin in report.get("margin_after_stop", {}).items()
            ),
            f"Recorded result: {report['recorded'] or 'none'}.",
            *report["assumed"],
        ]
    return "\n  ".join(map(printable, lines))


def _format_lead(margin: float) -> str:
    return f"{'Blue' if margin > 0 else 'Red'} by {abs(margin)}" if margin else "a draw"
