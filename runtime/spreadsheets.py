"""CSV files that a spreadsheet opens as they are meant."""

import csv
from collections.abc import Iterable
from io import StringIO

from django.http import HttpResponse

from runtime.downloads import filename_headers

# A spreadsheet may take a cell that begins so for a formula.
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


def csv_response(title: str, rows: Iterable[Iterable[object]]) -> HttpResponse:
    """Numbers stay numbers, None is an empty cell, and no other value becomes a formula."""
    output = StringIO()
    csv.writer(output).writerows(map(_cell, row) for row in rows)
    # With the mark, Excel reads it as UTF-8.
    content = output.getvalue().encode("utf-8-sig")
    return HttpResponse(content, "text/csv; charset=utf-8", headers=filename_headers(title, "csv"))


def _cell(value: object) -> object:
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return f"{value:g}"
    # A spreadsheet may split a line by semicolons, and start a cell after one.
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(_FORMULA_SIGNS) else part
        for part in str(value).split(";")
    )
