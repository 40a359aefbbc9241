"""Schemathesis makes requests from the API's schema, and checks each answer against it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import users
from tests.support.api import Program
from tests.support.studies import new_study
from tests.support.waiting import TIMEOUT_SECONDS

CHECKS = (
    "not_a_server_error,"
    "status_code_conformance,content_type_conformance,response_schema_conformance"
)


def fuzz(program, folder, examples, phases, parameters=(), *options):
    config = folder / "schemathesis.toml"
    lines = (f'"path.{name}" = {json.dumps(value)}' for name, value in dict(parameters).items())
    config.write_text("\n".join(["[parameters]", *lines]))
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "--config-file", config, "run"),
        *(
            f"{program.server.url}/api/openapi.json",
            "--header",
            f"Authorization: Bearer {program.token}",
        ),
        *("--checks", CHECKS, "--phases", phases, "--max-examples", str(examples)),
        *("--seed", "1", "--generation-database", "none", "--suppress-health-check", "all"),
        *("--request-timeout", str(TIMEOUT_SECONDS), *options),
    ]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=1800)
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.fixture
def scene(server):
    """A player and an organiser, with ids that exist, so that not every answer is a 404."""
    person, bot = users.new_member(server), Program.new(server, is_bot=True)
    player, organiser = Program.of(person), Program.of(person, "organise")
    ids = {
        "nick": bot.nick,
        "game_id": player.start_game(bot, clock="days"),
        "invitation_id": bot.invite(player, clock="days"),
        "tournament_id": organiser.do("/tournaments", name="Puchar", allows_bots=True)["id"],
    }
    ids["study_id"] = ids["chapter_id"] = new_study(person, ";B[aa]").split("/")[2]
    bot.do(f"/tournaments/{ids['tournament_id']}/join")
    with bot.follow_news("?variants=territory").raw:
        yield player, organiser, ids


@pytest.mark.slow
def test_no_request_gets_a_500_or_an_answer_unlike_the_schema(scene, tmp_path):
    player, _, ids = scene
    fuzz(player, tmp_path, 6, "fuzzing", ids)


@pytest.mark.slow
def test_nor_does_one_of_many_more(scene, tmp_path):
    player, organiser, ids = scene
    fuzz(player, tmp_path, 20, "coverage,fuzzing", ids)
    fuzz(player, tmp_path, 10, "fuzzing")
    fuzz(organiser, tmp_path, 40, "coverage,fuzzing", ids, "--include-tag", "Tournaments")
