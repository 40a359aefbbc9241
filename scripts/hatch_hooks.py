"""Gives the wheel its packages and their dependencies, so that neither is listed twice."""

from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        for_this_machine = run_path(f"{self.root}/scripts/requirements.py")["for_this_machine"]
        metadata["dependencies"] = for_this_machine(Path(self.root, "requirements.txt"))


class Packages(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for package in (marker.parent for marker in Path(self.root).glob("*/__init__.py")):
            if package.name not in self.config["except"]:
                build_data["force_include"][str(package)] = package.name
