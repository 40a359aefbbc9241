"""The marker that tells `serve` whether the computer's search must be compiled."""

import sys
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from kropki.computer import code_cache
from tests.support.server import ROOT


def test_another_kind_of_cpu_needs_the_search_compiled_again(tmp_path, monkeypatch):
    def is_complete_on(flags, megahertz, cores):
        core = f"model\t\t: 85\ncpu MHz\t\t: {megahertz}\nflags\t\t: {flags}\n\n"
        (tmp_path / "cpuinfo").write_text(core * cores)
        return code_cache.is_complete()

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(code_cache, "_CPUINFO", tmp_path / "cpuinfo")
    assert not is_complete_on("sse2 avx2", 2000, cores=2)
    code_cache.mark_complete()
    assert not is_complete_on("sse2", 2000, cores=2)
    assert is_complete_on("sse2 avx2", 3100, cores=4)
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    assert not code_cache.is_complete()


@pytest.mark.parametrize(("step", "is_allowed"), [(0, True), (1, False)])
def test_only_the_minor_release_of_numba_under_test_may_be_installed(step, is_allowed):
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    [numba] = (Requirement(line) for line in lines if line.startswith("numba"))
    tested = Version(version("numba"))
    assert (f"{tested.major}.{tested.minor + step}.9" in numba.specifier) is is_allowed
