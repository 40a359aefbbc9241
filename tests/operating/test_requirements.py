"""The requirements files and constraints.txt, on each platform that the README names."""

import platform
import sys
from importlib.metadata import requires
from itertools import product

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts import requirements
from tests.support.server import ROOT

COMPUTER = {"numba", "onnxruntime"}
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
SYSTEMS = [("linux", "x86_64"), ("linux", "aarch64"), ("darwin", "arm64"), ("darwin", "x86_64")]


def markers(python, system):
    versions = {"python_version": python, "python_full_version": f"{python}.0"}
    return versions | {"sys_platform": system[0], "platform_machine": system[1]}


def applying(lines, environment):
    parsed = map(Requirement, lines)
    return [each for each in parsed if not each.marker or each.marker.evaluate(environment)]


def read(name, environment):
    return applying(requirements.read(ROOT / name), environment)


def pins(environment):
    pinned = read("constraints.txt", environment)
    # pip refuses a constraint with extras.
    assert not any(pin.extras or pin.url for pin in pinned)
    versions = {pin.name: str(pin.specifier).removeprefix("==") for pin in pinned}
    assert len(versions) == len(pinned)
    return versions


def test_every_requirement_has_a_pin_that_satisfies_it():
    for python, system in product(PYTHONS, SYSTEMS):
        environment = markers(python, system)
        pinned = pins(environment)
        for file in ROOT.glob("requirements*.txt"):
            for each in read(file.name, environment):
                version = pinned.get(canonicalize_name(each.name))
                advice = f"{each} on {python} {system}: run scripts/pin --keep"
                assert version, advice
                assert version in each.specifier, advice


def test_what_the_requirements_need_in_turn_is_pinned_too():
    waiting = applying(requirements.for_this_machine(ROOT / "requirements-dev.txt"), {})
    seen = set()
    while waiting:
        needed = waiting.pop()
        name = canonicalize_name(needed.name)
        for extra in {"", *needed.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                waiting += applying(requires(name) or [], {"extra": extra})
    assert {name for name, _ in seen} <= pins({}).keys()


@pytest.mark.parametrize(
    ("python", "system", "has_computer"),
    [
        ("3.11", ("linux", "x86_64"), True),
        ("3.14", ("linux", "aarch64"), True),
        ("3.14", ("darwin", "arm64"), True),
        ("3.15", ("linux", "x86_64"), False),
        ("3.12", ("darwin", "x86_64"), False),
    ],
)
def test_markers_ask_for_the_computer_only_where_it_has_wheels(python, system, has_computer):
    names = {each.name for each in read("requirements.txt", markers(python, system))}
    assert names & COMPUTER == (COMPUTER if has_computer else set())


@pytest.mark.parametrize(
    ("system", "libc", "macos", "left_out"),
    [
        ("linux", "glibc", "", set()),
        ("linux", "musl", "", COMPUTER),
        # Python knows musl by name only from 3.14.
        ("linux", "", "", COMPUTER),
        ("darwin", "", "14.0", set()),
        ("darwin", "", "13.7.1", COMPUTER),
    ],
)
def test_the_computer_is_left_out_on_musl_and_old_macos(monkeypatch, system, libc, macos, left_out):
    file = ROOT / "requirements-dev.txt"
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(platform, "libc_ver", lambda: (libc, ""))
        patch.setattr(platform, "mac_ver", lambda: (macos, (), ""))
        kept = requirements.for_this_machine(file)
    assert {Requirement(line).name for line in {*requirements.read(file)} - {*kept}} == left_out
