"""An engine for the bridge's tests: `engine.py LOG STEP...`.

Each question takes the next step, across restarts too, and the last one is repeated.
"""

import json
import os
import sys
import time
from pathlib import Path

from kropki.notation import write_point
from kropki.sgf.record import read

log, steps = Path(sys.argv[1]), sys.argv[2:]
print("Engine, version 1", flush=True)
for line in sys.stdin:
    assert "KROPKI_TOKEN" not in os.environ
    with log.open("a") as file:
        file.write(line)
    step = steps[min(log.read_text().count("\n"), len(steps)) - 1]
    position = next(read(line)).final
    move = write_point(position.board.grid.points(position.board.free)[-1])
    if step == "crash":
        sys.exit("Segmentation fault")
    time.sleep({"hang": 1000, "slow": 8}.get(step, 0))
    answers = {
        "illegal": "ZZ",
        "garbled": "\x1b[31m{{{ ???",
        "error": "error: no idea",
        "json": json.dumps({"move": move}),
        "record": f"{line.strip()[:-1]};W[{move}])",
        "stop": "stop",
    }
    print(answers.get(step, move), flush=True)
