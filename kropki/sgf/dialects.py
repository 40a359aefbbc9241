"""Which program wrote a record, and which rule set its RU property means."""

import re

from kropki.options import Variant
from kropki.sentences import Sentence, gettext_noop
from kropki.sgf.errors import BadRecord, excerpt
from kropki.sgf.grammar import Node

_TERRITORY_FLAGS = {
    "Punish": "0",
    "Holes": "1",
    "AddTurn": "0",
    "MustSurr": "0",
    "MinArea": "0",
    "Pass": "0",
    "Stop": "0",
    "LastSafe": "0",
    "ScoreTerr": "0",
}
FLAGS = {
    Variant.TERRITORY: _TERRITORY_FLAGS,
    Variant.OLD_STANDARD: _TERRITORY_FLAGS | {"MustSurr": "1", "MinArea": "1"},
    Variant.NO_TERRITORY: _TERRITORY_FLAGS | {"MustSurr": "1", "MinArea": "1", "Stop": "1"},
}
_NO_TERRITORY_NAMES = ("russian", "особый", "dotscaptureemptybase0")
_KATAGO_EMPTY_REALMS = "dotsCaptureEmptyBase1"
_LEAD = re.compile("[0-9]{1,4}")

EARLY_VPOINTS = Sentence(
    gettext_noop(
        "This is an early file of vpoints, with SZ[NG] or moves such as B[08-09]."
        " Those are not read."
    )
)


def named_rules(root: Node) -> tuple[Variant | None, int]:
    """The rule set, if the record names one, and the lead that wins at once."""
    name = "".join(root.value("RU").split())
    if "=" in name:
        return _rules_from_flags(name, root)
    if _KATAGO_EMPTY_REALMS in name:
        raise _unsupported_flag_error(_KATAGO_EMPTY_REALMS, root)
    if name.casefold().startswith(_NO_TERRITORY_NAMES):
        return Variant.NO_TERRITORY, 0
    if "szkrab" in root.value("AP"):
        return Variant.TERRITORY, 0
    return None, 0


def _rules_from_flags(text: str, root: Node) -> tuple[Variant, int]:
    flags = dict(flag.partition("=")[::2] for flag in text.split(",") if flag)
    lead = flags.pop("InstantWin", "0")
    if not _LEAD.fullmatch(lead):
        raise _unsupported_flag_error(f"InstantWin={lead}", root)
    variant = Variant.TERRITORY
    if flags.get("MustSurr") == "1":
        variant = Variant.NO_TERRITORY if flags.get("Stop") == "1" else Variant.OLD_STANDARD
    for flag, value in flags.items():
        if FLAGS[variant].get(flag) != value:
            raise _unsupported_flag_error(f"{flag}={value}", root)
    return variant, int(lead)


def _unsupported_flag_error(flag: str, root: Node) -> BadRecord:
    cause = Sentence(
        gettext_noop("The rule flag %(flag)s belongs to a game that is not played here."),
        flag=excerpt(flag),
    )
    return BadRecord(cause, root.place)
