"""Gives the package its dependencies, so that `pip install .` installs what scripts/serve does."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        for_this_machine = run_path(f"{self.root}/scripts/requirements.py")["for_this_machine"]
        metadata["dependencies"] = for_this_machine(Path(self.root, "requirements.txt"))
