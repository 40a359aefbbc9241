"""Self-play in worker processes, and learning beside it."""

import math
import time
from collections import defaultdict
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from itertools import count
from pathlib import Path
from statistics import fmean

import numpy as np
from torch import Tensor
from tqdm import tqdm

from training.examples import codes_of, examples_of_game
from training.exporting import export
from training.games import PlayedGame
from training.human_moves import HumanMoves
from training.learner import Learner, planes_of
from training.replay import ReplayBuffer
from training.run import Run
from training.self_play import random_opening

SAMPLES_PER_POSITION = 7
"""The learner waits for self-play once it has seen each new position about this often."""
HUMAN_SHARE = 0.25
"""The share of the batches that come from people's games."""
WINDOW_SHARE, MIN_WINDOW, MAX_WINDOW = 0.4, 40_000, 1_000_000
"""The learner draws from the newest positions, a share of all that the run has made."""
LEARNING_RATE, FINAL_LEARNING_RATE = 1.5e-3, 1.5e-4
COOLDOWN_SHARE = 0.5
"""The rate falls to the final one over this last share of the time. It also starts that low, until
the window fills, so that a few games cannot undo what the first network knew."""
_BATCHES_PER_STEP = 2
_MIN_POSITIONS = 500
_SAVE_SECONDS = 60
_MEASURED_BATCHES = 6


class Loop:
    def __init__(self, run: Run, learner: Learner, human_moves: HumanMoves) -> None:
        self._run, self._learner, self._human_moves = run, learner, human_moves
        self._buffer, self._random = ReplayBuffer(), np.random.default_rng()
        self._positions = self._games = self._recycled = 0
        self._losses: dict[str, list[float]] = defaultdict(list)
        files = run.game_files()
        self._numbers = count(int(files[-1].stem) + 1 if files else 0)
        for path in tqdm(files, "Reading games", leave=False, disable=None):
            self._add(path)

    def train(self, pool: Executor, workers: int, seconds: float) -> None:
        """Trains for so long, saving as it goes."""
        start = saved_at = time.monotonic()
        playing: set[Future[Path]] = set()
        self._save()
        self._review_units()
        while (now := time.monotonic()) < start + seconds:
            while len(playing) < 2 * workers:
                playing.add(pool.submit(self._run.add_game, next(self._numbers)))
            is_ahead = self._learner.samples >= SAMPLES_PER_POSITION * self._positions
            must_wait = is_ahead or self._positions < _MIN_POSITIONS
            done, playing = wait(playing, None if must_wait else 0, FIRST_COMPLETED)
            for future in done:
                self._add(future.result())
            if not must_wait:
                left = (1 - (now - start) / seconds) / COOLDOWN_SHARE
                filled = self._positions / MIN_WINDOW
                rates = [FINAL_LEARNING_RATE, LEARNING_RATE]
                self._step(float(np.interp(min(left, filled), [0, 1], rates)))
            if now > saved_at + _SAVE_SECONDS:
                self._save()
                self._review_units()
                self._report(start + seconds - now)
                saved_at = now
        for future in playing:
            future.cancel()
        self._save()

    def _add(self, path: Path) -> None:
        examples = examples_of_game(PlayedGame.load(path))
        self._buffer.add(examples)
        self._games += 1
        self._positions += len(examples.codes)
        window = np.clip(WINDOW_SHARE * self._positions, MIN_WINDOW, MAX_WINDOW)
        self._buffer.keep_newest(int(window))

    def _step(self, learning_rate: float) -> None:
        share = HUMAN_SHARE if self._human_moves else 0
        batches = [
            (self._human_moves if draw < share else self._buffer).sample(self._random)
            for draw in self._random.random(_BATCHES_PER_STEP)
        ]
        for name, loss in self._learner.step(batches, learning_rate).items():
            self._losses[name].append(loss)

    def _save(self) -> None:
        self._learner.save(self._run.checkpoint)
        export(self._learner.average, self._sample_planes(), self._run.latest)

    def _review_units(self) -> None:
        # Among a few positions, a unit with a rare job would look dormant.
        if self._positions >= _MIN_POSITIONS:
            self._recycled += self._learner.review_units(self._sample_planes())

    def _sample_planes(self) -> list[Tensor]:
        if not self._buffer.positions:
            return [planes_of(codes_of(random_opening(self._random).board())[None])]
        batches = (self._buffer.sample(self._random) for _ in range(_MEASURED_BATCHES))
        return [planes_of(batch.codes) for batch in batches]

    def _report(self, seconds_left: float) -> None:
        losses = ", ".join(
            f"{name} {fmean(each):.2f}" for name, each in sorted(self._losses.items())
        )
        print(
            f"{math.ceil(seconds_left / 60)} min left. {self._games:,} games,",
            f"{self._positions:,} positions, {self._learner.samples:,} samples,",
            f"{self._recycled} units recycled. {losses}",
            flush=True,
        )
        self._losses.clear()
