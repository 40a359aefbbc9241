"""A training run's folder, which holds all that it needs to be resumed."""

import os
import signal
from pathlib import Path

import numpy as np

from kropki.computer.core.compiling import compile_all
from kropki.computer.network import Network
from training.self_play import play_game, random_opening


def start_worker() -> None:
    # The learner comes first, and it alone answers Ctrl+C.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(5)
    compile_all()


class Run:
    def __init__(self, folder: Path) -> None:
        self.checkpoint = folder / "checkpoint.pt"
        self.games = folder / "games"
        self.latest = folder / "latest.onnx"
        """The network that self-play uses."""

    def game_files(self) -> list[Path]:
        """Returns the games, oldest first."""
        return sorted(self.games.glob("*.npz"))

    def add_game(self, number: int) -> Path:
        """Plays a game with the latest network, and returns its file."""
        path = self.games / f"{number:08}.npz"
        opening = random_opening(np.random.default_rng())
        play_game(Network(self.latest), opening).save(path)
        return path
