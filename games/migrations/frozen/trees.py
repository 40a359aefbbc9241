"""What an import's stored tree says of its game. A tree is its JSON."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import sha256

from games.migrations.frozen.board import OPPONENT, Board, Json, coordinates

_FACTS = ("GN", "PB", "PW", "BR", "WR", "TM", "OT", "DT", "EV", "RO", "PC", "SO", "RE", "GC")
_WIN_BY_SCORE = re.compile(r"([BW])\+([0-9]{1,6}(?:\.[0-9]{1,20})?)", re.IGNORECASE)
_MARKED_ENDINGS = {"R": "resignation", "T": "time", "F": "absence", "G": "stop"}
_YEAR = r"(?P<year>19\d\d|2\d\d\d)"
_TIME = r"(?:(?:,? |T)(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
_DATES = (
    rf"{_YEAR}[-./](?P<month>\d\d?)[-./](?P<day>\d\d?){_TIME}",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"{_YEAR}[-./](?P<month>0?\d|1[0-2])",
    rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}{_TIME}",
    rf"(?P<day>1[3-9]|[23]\d)[-/](?P<month>\d\d?)[-/]{_YEAR}{_TIME}",
    rf"(?P<month>\d\d?)[-/](?P<day>1[3-9]|[23]\d)[-/]{_YEAR}{_TIME}",
    rf"(?P<month>\d\d?)[-./]{_YEAR}",
    rf".*?(?<!\d){_YEAR}",
)


def children_in(tree: Json) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in tree["steps"]]
    for index, step in enumerate(tree["steps"][1:], start=1):
        children[step["parent"]].append(index)
    return children


def main_line(tree: Json) -> list[int]:
    line = [0]
    for index, step in enumerate(tree["steps"]):
        if step["parent"] == line[-1]:
            line.append(index)
    return line


def recorded_lead(tree: Json) -> float | None:
    result = tree["facts"].get("RE", "")
    if win := _WIN_BY_SCORE.fullmatch(result):
        return float(win[2]) if win[1].upper() == "B" else -float(win[2])
    return 0 if result.lower() in ("0", "draw", "jigo") else None


def recorded_date(tree: Json) -> tuple[str, datetime] | None:
    """As much of a date as DT gives, and the moment at which that begins."""
    matches = (re.match(rf"{form}(?!\d)", tree["facts"].get("DT", ""), re.ASCII) for form in _DATES)
    if not (match := next(filter(None, matches), None)):
        return None
    parts = {name: int(number) for name, number in match.groupdict("0").items()}
    year, month, day = (parts.get(name, 0) for name in ("year", "month", "day"))
    hour, minute, second = (parts.get(name, 0) for name in ("hour", "minute", "second"))
    try:
        start = datetime(year, month or 1, day or 1, hour, minute, second, tzinfo=UTC)
    except ValueError:
        return None
    return start.strftime("%Y-%m-%d" if month and day else "%Y-%m" if month else "%Y"), start


def final_score(tree: Json) -> tuple[int, int] | tuple[None, None]:
    """The captures or the count that give the recorded margin, if either does."""
    index, lead = main_line(tree)[-1], recorded_lead(tree)
    last = tree["steps"][index]
    candidates = [(last["score"]["blue"], last["score"]["red"])]
    if tree["variant"] == "territory" and (board := Board(tree, index)).free:
        candidates.insert(0 if "pools" in last else 1, board.counted(last["to_move"]))
    for blue, red in candidates:
        if lead is not None and round(blue - red - lead, 6) == 0:
            return blue, red
    return None, None


def ending(tree: Json) -> str:
    result, line = tree["facts"].get("RE", ""), main_line(tree)
    has_winner, last = result[:2].upper() in ("B+", "W+"), tree["steps"][line[-1]]
    if result.lower() == "void":
        return "aborted"
    if has_winner and (marked := _MARKED_ENDINGS.get(result[2:3].upper())):
        return marked
    if not Board(tree, line[-1]).free:
        return "full-board"
    if "pools" in last:
        return "count"
    if 0 < tree["instant_win"] <= abs(last["score"]["blue"] - last["score"]["red"]):
        return "instant-win"
    has_stop = any(tree["steps"][index].get("kind") == "stop" for index in line)
    return "stop" if has_stop and (has_winner or recorded_lead(tree) == 0) else "unknown"


def version_1_fingerprint(tree: Json) -> str:
    """A hash of what a tree of version 1 could hold: no marks, komi, annotator or STOP."""
    terms = [tree[name] for name in ("variant", "width", "height", "handicap")]
    facts = [tree["facts"].get(name, "") for name in _FACTS]
    set_up = [sorted(coordinates(tree["set_up"][colour])) for colour in OPPONENT]
    text = ascii([terms, tree["instant_win"], facts, set_up, *_contents(tree)])
    return sha256(text.encode()).hexdigest()


def _contents(tree: Json) -> Iterator[object]:
    for step, children in zip(tree["steps"], children_in(tree), strict=True):
        if step.get("kind") == "move":
            realms = step["realms"] if tree["variant"] == "territory" else []
            rings = (realm["ring"] for realm in realms if realm["owner"] == step["colour"])
            yield step["colour"], ".".join([step["dot"], *rings]), step.get("left")
        elif step.get("kind") == "stop":
            dots = re.findall("..", step["dots"])
            yield from ((OPPONENT[step["colour"]], dot, None) for dot in dots)
        if "comment" in step:
            yield step["comment"]
        if "pools" in step:
            yield True
        if len(children) != 1:
            yield len(children)
