"""Shows a page what a correction does to the later steps, before it is made."""

from typing import Annotated

from kropki.tree_wire import StepJson
from runtime.json_input import at_most
from studies.drafts import PositionRequest, timer
from studies.editing.operations import KeyedStep
from studies.editing.replays import rejudged
from studies.limits import MAX_STEPS_AT_ONCE
from studies.rows import Row


class CorrectionRequest(PositionRequest):
    """The tree leads to the position before the wrong step."""

    step: KeyedStep
    later: Annotated[list[KeyedStep], at_most(MAX_STEPS_AT_ONCE)]
    """A step's `parent` is an index among them, or -1 for the corrected one."""

    def steps(self, seconds: float) -> list[StepJson]:
        """The corrected step, then the later ones. Raises `ValueError` or `TimeoutError`."""
        check_time = timer(seconds)
        start = self.tree.replayed(seconds)[1]
        if any(step.parent >= index for index, step in enumerate(self.later)):
            raise ValueError("each step must follow an earlier one")
        branch = [Row("-1", "", {}, {})]
        for index, draft in enumerate(self.later):
            branch.append(Row.of(str(index), str(draft.parent), draft.as_given()))
        return [row.step_json(-1) for row in rejudged(start, self.step, branch, {}, check_time)]
