"""The settings that one click asks for."""

from collections.abc import Container
from typing import NamedTuple

from games import labels
from kropki import Options, Start, Variant
from kropki.clock import TimeControl

_CLOCK_3_10 = TimeControl(180_000, increment=10_000)
_CLOCK_3_15 = TimeControl(180_000, increment=15_000)


class Preset(NamedTuple):
    options: Options
    control: TimeControl

    @property
    def clock(self) -> str:
        return labels.clock(self.control)


DEFAULT_SETTING = "territory-20"
PRESETS = {
    "territory-15": Preset(Options(Variant.TERRITORY, 15, 15), _CLOCK_3_10),
    "territory-20": Preset(Options(Variant.TERRITORY, 20, 20), _CLOCK_3_15),
    "territory-30": Preset(Options(Variant.TERRITORY, 30, 30), _CLOCK_3_15),
    "no-territory-quick": Preset(
        Options(Variant.NO_TERRITORY, 39, 32, Start.CROSS), TimeControl(60_000, delay=7000)
    ),
    "no-territory": Preset(Options(Variant.NO_TERRITORY, 39, 32, Start.FOUR_CROSSES), _CLOCK_3_15),
    "old-standard": Preset(Options(Variant.OLD_STANDARD, 25, 25, Start.CROSS), _CLOCK_3_10),
}


def presets_among(names: Container[str]) -> tuple[str, ...]:
    return tuple(name for name in PRESETS if name in names)
