"""The figures of the study board's "Lead" graph. A child process imports this, without models."""

from kropki.position import Position
from kropki.scoring import totals_at
from runtime.json_input import Count
from studies.drafts import PositionRequest, timer


class LeadsRequest(PositionRequest):
    start: Count = 0
    """How many positions of the main line to leave out, because the page has their leads."""

    def leads(self, seconds: float) -> list[float]:
        """Returns Blue's lead along the main line. Raises `ValueError` or `TimeoutError`."""
        check_time = timer(seconds)
        tree = self.tree.replayed(seconds)[0]
        position, found = tree.opening, []
        for number, index in enumerate(tree.main_line()):
            check_time()
            if change := tree.steps[index].change:
                position = position.after(change)
            if number >= self.start:
                found.append(lead_at(position, tree.komi))
        return found


def lead_at(position: Position, komi: float) -> float:
    """Blue's lead if the game ended here."""
    blue, red = totals_at(position, komi)
    return blue - red
