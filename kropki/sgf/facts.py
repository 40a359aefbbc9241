"""What a record says about its game: the players, the date, the clock and the result."""

import re
from collections.abc import Mapping

from kropki.clock import TimeControl
from kropki.colours import Colour
from kropki.results import FORFEIT_MARKS, Ending
from kropki.sgf.grammar import Node
from kropki.sgf.properties import COLOURS

NAMES = (
    *("GN", "PB", "PW", "BR", "WR", "TM", "OT", "DT", "EV", "RO", "PC", "SO", "RE", "GC"),
    *("KM", "AN"),
)

_SECONDS = re.compile(r"[0-9]{1,6}(?:\.[0-9]{1,20})?")
_ZAGRAM_OVERTIME = re.compile(r"([0-9]{1,4})(?:\+([0-9]{1,4}))?")
_FREE_SECONDS = re.compile(r"([0-9]{1,4}) sec / move")

_MARKED_ENDINGS = {mark: ending for ending, mark in FORFEIT_MARKS.items()} | {"G": Ending.STOP}


def facts_in(root: Node) -> dict[str, str]:
    facts = {name: root.value(name) for name in NAMES}
    # vpoints names its date DTDT.
    facts["DT"] = facts["DT"] or root.value("DTDT")
    facts["GC"] = "\n".join(root.properties.get("GC", []))
    return {name: value for name, value in facts.items() if value}


def milliseconds(seconds: str) -> int | None:
    return round(float(seconds) * 1000) if _SECONDS.fullmatch(seconds) else None


def seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.3f}".rstrip("0").rstrip(".")


def clock_facts(control: TimeControl | None) -> dict[str, str]:
    if control is None:
        return {}
    if control.days:
        return {"TM": seconds(control.main), "OT": "afresh for each move"}
    delay = f"+{seconds(control.delay)}" if control.delay else ""
    return {"TM": seconds(control.main), "OT": seconds(control.increment) + delay}


def time_control(facts: Mapping[str, str]) -> TimeControl | None:
    main, overtime = milliseconds(facts.get("TM", "")), facts.get("OT", "")
    if written := _ZAGRAM_OVERTIME.fullmatch(overtime):
        return TimeControl(main or 0, int(written[1]) * 1000, int(written[2] or 0) * 1000)
    if written := _FREE_SECONDS.fullmatch(overtime):
        return TimeControl(main or 0, delay=int(written[1]) * 1000)
    return TimeControl(main) if main else None


def included_delay_ms(facts: Mapping[str, str]) -> int:
    """The milliseconds of delay that BL and WL include. Only zagram.org adds any."""
    written = _ZAGRAM_OVERTIME.fullmatch(facts.get("OT", ""))
    return int(written[2] or 0) * 1000 if written else 0


def winner_in(result: str) -> Colour | None:
    return COLOURS.get(result[:1].upper()) if result[1:2] == "+" else None


def ending_in(result: str) -> Ending | None:
    """The ending that a result itself names, if any, as W+R, W+Resign and B+G (grounding) do."""
    if result.lower() == "void":
        return Ending.ABORTED
    mark = result[2:3].upper() if winner_in(result) else ""
    return _MARKED_ENDINGS.get(mark)
