from unittest.mock import Mock

import pytest

from games.live.clocks import Clocks
from realtime.hub import hub
from runtime import timestamps


@pytest.mark.parametrize(
    ("delay_ms", "position", "outages"),
    [(2000, 7, []), (2001, 7, [(["game"], 1000)]), (2001, 6, [])],
    ids=["a turn in time", "a late turn", "a late offer"],
)
def test_a_turn_that_is_sent_late_is_an_outage_of_its_game(
    monkeypatch, delay_ms, position, outages
):
    monkeypatch.setattr(timestamps, "now_ms", lambda: 1000 + delay_ms)
    monkeypatch.setattr(hub, "heartbeat", heartbeat := Mock())
    Clocks().on_published("game", [{"seq": 7, "position": position, "at": 1000}])
    assert [call.args for call in heartbeat.report_gap.call_args_list] == outages
