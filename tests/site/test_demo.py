import gzip
import re
import subprocess
import sys
from datetime import timedelta
from io import StringIO
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import transaction
from django.test import Client, override_settings
from django.utils import timezone, translation

from accounts import nicks, rate_limits
from accounts.models import Club, User
from accounts.services import identity
from chat.models import Line
from games.history import dumps
from games.history.trees import trees_of
from games.lobby import showcase
from games.models import Game, Invitation
from games.play import presence, timeouts
from kropki import Variant
from kropki.sgf.digest import Digest, read_games
from kropki_site.demo import fill, games
from notifications.models import Notification
from players import ranking
from players.services import deletion
from runtime import timestamps
from studies import library, nodes
from studies.models import Chapter
from tests.support.matches import Match
from tournaments.formats.results import Format
from tournaments.models import LogEntry, Pairing, Tournament
from tournaments.services import due, rounds


def run_demo():
    printed = StringIO()
    call_command("demo", stdout=printed)
    return printed.getvalue()


def row_counts():
    return {model: model.objects.count() for model in apps.get_models()}


def log_ins_in(printed):
    return dict(re.findall(r"^  (\w+-demo) +(\S+)", printed, re.MULTILINE))


@pytest.fixture(scope="class")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch, override_settings(DATA_DIR=folder):
        # The lock of a database in memory is a file in the working folder.
        patch.chdir(folder)
        yield folder


@pytest.mark.usefixtures("folder")
class TestFilledSite:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def demo(folder, django_db_setup, django_db_blocker):
        """Fills the site once for these tests, in a transaction that is then rolled back."""
        rate_limits.forget_tries()
        with (
            django_db_blocker.unblock(),
            override_settings(PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"]),
            translation.override("en"),
            transaction.atomic(),
        ):
            yield SimpleNamespace(printed=run_demo(), ended=timezone.now())
            transaction.set_rollback(True)

    def test_each_printed_password_is_its_members_own(self, demo, folder):
        log_ins = log_ins_in(demo.printed)
        assert set(log_ins) == set(User.objects.values_list("nick", flat=True))
        assert len(set(log_ins.values())) == len(log_ins)
        for nick, password in log_ins.items():
            assert nicks.member_nick(nick) == nick
            assert Client().login(nick=nick, password=password)
        assert f"KROPKI_DATA_DIR={folder} " in demo.printed
        assert demo.printed.endswith(f"delete\n  {folder}\n")

    def test_the_printed_token_is_the_bots(self, demo, client):
        token = re.search(r"KROPKI_TOKEN=(\S+)", demo.printed)[1]
        me = client.get("/api/me", headers={"Authorization": f"Bearer {token}"}).json()
        assert (me["nick"], me["bot"]) == ("Bot-demo", True)

    def test_nobody_has_an_address_and_every_tournament_is_marked(self):
        assert set(User.objects.values_list("email", "unconfirmed_email")) == {("", "")}
        assert not Tournament.objects.exclude(name__startswith="Demo ").exists()

    def test_a_second_run_is_refused(self):
        with pytest.raises(CommandError, match="has members"):
            run_demo()

    def test_each_format_has_finished_is_running_and_is_to_come(self):
        assert set(Tournament.objects.values_list("format", "state")) == {
            (kind, state) for kind in Format for state in ("finished", "running", "open")
        }
        assert set(Pairing.objects.values_list("result", flat=True)) <= {
            *("1-0", "0-1", "1/2-1/2", "bye", "")
        }

    def test_nothing_has_happened_in_the_future(self, demo):
        for model, column in (
            (Game, "started_at"),
            (Game, "ended_at"),
            (Line, "sent_at"),
            (LogEntry, "made_at"),
            (Notification, "created_at"),
        ):
            assert not model.objects.filter(**{f"{column}__gt": demo.ended}).exists()
        for tournament in Tournament.objects.filter(state="finished"):
            assert tournament.log.get(kind="started").made_at < tournament.ended_at

    @pytest.mark.parametrize("variant", Variant)
    def test_both_sides_capture_on_each_rule_set(self, variant):
        played = Game.objects.counted().played_here().filter(variant=variant)
        contested = played.filter(blue_score__gt=0, red_score__gt=0)
        assert contested.count() > played.count() / 4
        assert Line.objects.filter(chat__in=[presence.room_of(each.pk) for each in played]).exists()

    def test_the_monthly_files_can_be_read(self):
        record = gzip.decompress(dumps.stored()[0].path.read_bytes())
        assert isinstance(next(read_games("dump", record)).game, Digest)

    def test_studies_and_imports_have_variations_and_marks(self):
        host = User.objects.get(nick="Fox-demo")
        saved = Chapter.objects.filter(study__owner=host, study__visibility="link")
        trees = [
            *map(nodes.tree_of, saved),
            *trees_of(Game.objects.filter(imported__importer=host)),
        ]
        assert len(trees) == 2 * len(Variant)
        for tree in trees:
            assert len(tree.main_line()) < len(tree.steps)
            assert any(step.marks for step in tree.steps)

    def test_the_library_has_a_lesson_with_an_exercise_members_and_a_chat(self):
        [study] = library.page().studies
        assert [bool(each.exercise) for each in study.chapters.all()] == [False, True, False]
        exercise = nodes.tree_of(study.chapters.all()[1])
        assert exercise.steps[exercise.main_line()[-1]].score == (2, 0)
        assert {each.role for each in study.members.all()} == {"editor", "watcher"}
        assert "sample" in Line.objects.get(chat=f"study-{study.pk}").text

    def test_every_page_shows_sample_data(self, client_of):
        host = client_of(User.objects.get(nick="Fox-demo"))
        staff = client_of(User.objects.get(nick="Staff-demo"))
        pairing = Pairing.objects.filter(result="", proposer__isnull=False).first()
        expected = {
            "/": "are sample data",
            "/watch/": "Playing now",
            "/games/": "-demo",
            "/games/mine/": "Waiting for you<",
            "/dumps/": ".sgf.gz",
            "/leaderboard/": "Owl-demo",
            "/players/": "Lynx-demo",
            "/players/Fox-demo/": "<polyline",
            "/players/Bot-demo/": "Lynx-demo",
            "/inbox/": "Owl-demo invites you",
            "/studies/": "Demo study",
            "/studies/library/": "Demo lesson",
            "/tournaments/": "Demo cup",
            "/clubs/": "Demo class",
            Club.objects.get(name="Demo rivals").get_absolute_url(): "A sample announcement",
            f"/clubs/{Club.objects.get(kind='class').pk}/members/": "Sample pupil 1",
            pairing.get_absolute_url(): str(pairing.blue),
            **{each.get_absolute_url(): "Owl-demo" for each in Tournament.objects.all()},
        }
        for path, text in expected.items():
            assert text in host.get(path).text, path
        assert 'data-standing="missed">2<' in host.get("/puzzles/", follow=True).text
        assert "Hare-demo" in staff.get("/admin/players/report/").text
        assert "Hare-demo" in staff.get("/admin/players/sanction/").text

    def test_it_is_still_alive_after_six_days_of_serving(self, demo, monkeypatch):
        def situation():
            return set(Tournament.objects.values_list("pk", "state", "round", "pairings__result"))

        before = situation()
        gone = presence.find_absence_changes([])
        presence.store_absences(gone, timestamps.from_datetime(demo.ended))
        later = demo.ended + timedelta(days=6)
        monkeypatch.setattr(timezone, "now", lambda: later)
        for tournament_id in due.due_tournaments(later, {}):
            rounds.advance(tournament_id, later, {})
        assert situation() == before
        assert timeouts.overdue_games(timestamps.from_datetime(later)) == []
        watched = showcase.choose(timestamps.from_datetime(later)).in_play
        assert {game.variant for game in watched} == set(Variant)
        assert Invitation.objects.open().filter(audience="anyone").exists()
        assert all(len(ranking.leaders(variant)) >= 4 for variant in Variant)


@pytest.fixture
def short_past(folder, monkeypatch):
    """One game in an earlier month, in place of the seconds that the whole past takes."""

    def play_one_game(cast):
        games.play_and_chat(cast, *cast.players[:2], Variant.TERRITORY, 9)

    monkeypatch.setattr(fill, "_play_past", play_one_game)
    yield
    for dump in dumps.stored():
        dump.path.unlink()


@pytest.mark.usefixtures("short_past", "member")
def test_a_site_with_a_member_is_left_alone():
    before = row_counts()
    with pytest.raises(CommandError, match="set KROPKI_DATA_DIR to a new folder"):
        run_demo()
    assert row_counts() == before


@pytest.mark.usefixtures("short_past")
def test_a_nick_that_a_deleted_member_reserves_is_explained():
    deletion.delete_account(identity.sign_up("Bot-demo", "a sample password"))
    with pytest.raises(CommandError, match="reserves a sample nick"):
        run_demo()
    assert not User.objects.exists()


@pytest.mark.usefixtures("short_past")
def test_guests_keep_their_games_and_no_monthly_file_publishes_them(guest):
    match = Match(guest, identity.create_guest()).play("aa bb")
    before = Game.objects.values().get()
    run_demo()
    assert Game.objects.values().get(pk=match.id) == before
    assert (User.objects.filter(is_guest=True).count(), dumps.stored()) == (2, [])


@pytest.mark.usefixtures("short_past")
@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError("The disk is full.")])
def test_a_fault_at_the_last_step_leaves_no_row_and_no_file(monkeypatch, fault):
    def fail(*_):
        assert dumps.stored()
        raise fault

    monkeypatch.setattr(fill.tokens, "create", fail)
    before = row_counts()
    with pytest.raises(CommandError, match="Nothing was added"):
        run_demo()
    assert (row_counts(), dumps.stored()) == (before, [])


@pytest.mark.slow
@pytest.mark.slow
def test_two_at_once_in_a_new_folder_make_one_demo(tmp_path, monkeypatch):
    monkeypatch.setenv("KROPKI_DATA_DIR", str(tmp_path / "new"))
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "kropki_site.settings")
    for name in ("DATABASE_URL", "REDIS_URL"):
        monkeypatch.delenv(name, raising=False)
    command = [sys.executable, Path(__file__).parents[2] / "manage.py", "demo"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as other:
        refused, made = sorted((each.communicate()[0] for each in (one, other)), key=len)
    assert sorted([one.returncode, other.returncode]) == [0, 1]
    assert "has members" in refused
    assert len(log_ins_in(made)) == 14
