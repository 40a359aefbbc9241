"""Setting homework, what counts towards it, and the table of who has done what."""

import csv
from datetime import UTC, datetime, time, timedelta
from io import StringIO

import pytest
from django.db import connection
from django.db.models import F
from django.template import RequestContext, Template
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from accounts.models.club import membership_changed
from clubs.homework import services as homework_services
from clubs.homework.models import Attempt, Homework
from clubs.homework.progress import reports_on
from clubs.pupils.models import Pupil
from games.models import Game
from kropki import Colour, Variant
from puzzles.models import Puzzle
from runtime import timestamps
from studies import chapters, services
from tests.site.test_puzzles import ask, solve
from tests.site.test_without_computer import without
from tests.support.clubs import make_class, make_club
from tests.support.diagrams import BLUE, RED
from tests.support.matches import Match
from tests.support.studies import Board, content_of

# The answer is cc, dd, ee. Blue's ff is refuted, and hh is accepted. Red's ii is a side line.
EXERCISE = ";B[aa];W[bb](;B[cc](;W[dd];B[ee];W[ab])(;W[ii]))(;B[ff];W[gg])(;B[hh])"
ANSWER = "Bcc Wdd Bee"
COMPUTER = {"level": 2, "variant": "territory", "size": "9x11"}


class School:
    def __init__(self, teacher, client_of):
        self.club, *self.pupils = make_class(teacher, "Lis42", "Sarna7")
        self.user, self.teacher, self.pupil = teacher, *map(client_of, (teacher, self.pupils[0]))
        self.url = f"/clubs/{self.club.pk}/homework/"

    def post(self, path, days=7, **fields):
        due_on = timezone.localdate() + timedelta(days)
        return self.teacher.post(f"{self.url}{path}/", {"due_on": due_on, **fields})

    def set(self, kind, **fields):
        answer = self.post(f"new/{kind}", **fields)
        assert answer.status_code == 302, answer.context["form"].errors
        return Homework.objects.latest("set_at")

    def start(self, homework):
        return self.pupil.post(f"{self.url}{homework.pk}/start/").url

    def progress(self, homework):
        [report] = reports_on(Homework.objects.filter(pk=homework.pk), self.pupils[0])
        return (*report.own, report.needed)

    def exercise(self, study=None):
        content = content_of(EXERCISE)
        if study:
            board = Board(chapters.add(study, self.user, "", content, None))
        else:
            board = Board(
                services.create(self.user, "Nets", content, club=self.club).chapters.get()
            )
        board.do("exercise", by=self.user, node="2")
        accepted = next(key for key, row in board.rows.items() if row.step.get("dot") == "hh")
        board.do("accept", by=self.user, node=accepted, is_right=True)
        return board

    def attempt(self, board, steps="", **fields):
        address = f"{board.url}chapters/{board.id}/attempt/"
        return self.pupil.post(address, {"steps": steps.split(), **fields}, "application/json")


@pytest.fixture
def school(member, client_of):
    return School(member, client_of)


def problems(theme):
    return [each.problem for each in Puzzle.objects.filter(theme=theme).order_by("depth", "pk")[:3]]


def let_pass(**time):
    """Moves all that is stored into the past."""
    passed = timedelta(**time)
    Homework.objects.update(due_at=F("due_at") - passed)
    Attempt.objects.update(helped_at=F("helped_at") - passed, solved_at=F("solved_at") - passed)
    for homework in Homework.objects.all():
        homework.club.memberships.update(joined_at=F("joined_at") - passed)


def test_only_different_puzzles_of_the_theme_count_and_only_since_it_was_set(school):
    first, second, _ = problems("edge")
    solve(school.pupil, first)
    homework = school.set("puzzles", theme="edge", puzzles=2)
    assert "note" not in solve(school.pupil, problems("capture")[0])
    assert school.progress(homework) == ("not-begun", 0, 2)
    solve(school.pupil, first)
    assert solve(school.pupil, first)["note"] == "Homework: 1 of 2 solved."
    assert school.progress(homework) == ("begun", 1, 2)
    assert solve(school.pupil, second)["note"] == "Your homework is done!"
    solve(school.pupil, first)
    assert school.progress(homework) == ("done", 2, 2)
    assert school.start(homework) == school.url


@pytest.mark.parametrize("help_", ["hint", "solution"])
def test_a_puzzle_that_was_shown_counts_only_when_it_is_solved_later(school, help_):
    homework, problem = school.set("puzzles", theme="edge", puzzles=1), problems("edge")[0]
    ask(school.pupil, problem, asks_for=help_)
    assert "does not count" in solve(school.pupil, problem)["note"]
    assert school.progress(homework) == ("begun", 0, 1)
    let_pass(minutes=11)
    solve(school.pupil, problem)
    assert school.progress(homework) == ("done", 1, 1)


def test_a_theme_that_has_shrunk_asks_for_what_is_left_and_leads_to_it(school):
    homework, kept = school.set("puzzles", theme="edge", puzzles=5), problems("edge")[:2]
    Puzzle.objects.filter(theme="edge").exclude(pk__in=[each.id for each in kept]).delete()
    assert "at most 2" in school.post("new/puzzles", theme="edge", puzzles=3).text
    solve(school.pupil, kept[0])
    assert school.start(homework) == f"/puzzles/{kept[1].id}/?practice=edge"
    solve(school.pupil, kept[1])
    assert school.progress(homework) == ("done", 2, 2)


def test_the_server_judges_an_exercise_s_moves(school):
    board = school.exercise()
    solving = [ANSWER, f"{ANSWER} Wab", "Bhh"]
    failing = ["", "Bcc", "Bcc Wdd", "Bcc Wii", "Bff Wgg", "Bee", "Bcc Wdd Bff", "\0"]
    verdicts = {each: school.attempt(board, each).json()["is_solved"] for each in solving + failing}
    assert [steps for steps, is_solved in verdicts.items() if is_solved] == solving
    assert not school.attempt(board, ANSWER, is_helped=True).json()["is_solved"]
    assert school.attempt(Board.new(school.user, EXERCISE), ANSWER).status_code == 404


def test_exercises_count_as_the_study_changes(school):
    first = school.exercise()
    second, third, blank = (school.exercise(first.study) for _ in range(3))
    blank.do("exercise", by=school.user, node="6")
    homework = school.set("exercises", study=first.study_id)
    later = school.exercise(first.study)
    school.attempt(later, ANSWER)
    assert school.progress(homework) == ("not-begun", 0, 3)
    school.attempt(first, is_helped=True)
    assert "does not count" in school.attempt(first, ANSWER).json()["note"]
    assert school.start(homework) == f"{second.chapter.get_absolute_url()}&alone"
    school.attempt(second, ANSWER)
    school.attempt(third, ANSWER)
    assert school.progress(homework) == ("begun", 2, 3)
    chapters.delete(second.chapter, school.user)
    assert school.progress(homework) == ("begun", 1, 2)
    chapters.delete(first.chapter, school.user)
    assert school.progress(homework) == ("done", 1, 1)
    third.do("exercise", by=school.user, node=None)
    assert school.progress(homework) == ("not-set", 0, 0)
    assert "nothing to do" in school.pupil.get(school.url).text
    school.post(homework.pk, study=first.study_id)
    assert school.progress(homework) == ("not-begun", 0, 1)
    services.delete(third.study)
    assert not Homework.objects.exists()


def test_the_button_starts_one_game_and_a_win_does_it(school):
    homework = school.set("computer", **COMPUTER)
    assert school.start(homework) == school.start(homework)
    game = Game.objects.get()
    assert (game.width, game.height, game.main_ms) == (9, 11, None)
    assert school.progress(homework) == ("begun", 0, 1)
    pupil = Colour(game.computer).opponent
    Match.of(game.pk, timestamps.now_ms()).play("aa bb").won_by(pupil)
    assert school.progress(homework) == ("done", 1, 1)


def test_only_a_win_on_the_homework_s_terms_counts(school):
    homework = school.set("computer", **COMPUTER)

    def play(winner=BLUE, moves="aa bb", **terms):
        usual = {"level": 2, "height": 11, "now": timestamps.now_ms()}
        Match(school.pupils[0], None, **usual | terms).play(moves).won_by(winner)
        return school.progress(homework)[0]

    others = [
        *({"level": 1}, {"height": 9}, {"variant": Variant.NO_TERRITORY}),
        *({"handicap": 2}, {"instant_win": 1}, {"now": timestamps.now_ms() - 60_000}),
    ]
    assert {play(**each) for each in others} == {"not-begun"}
    assert play(RED) == play(moves="aa") == "begun"
    assert play(level=3, width=11, height=9) == "done"


def test_a_site_that_has_lost_its_computer_says_so(school):
    homework = school.set("computer", **COMPUTER)
    with without("numba"):
        assert school.post("new/computer", **COMPUTER).status_code == 404
        assert school.start(homework) == school.url
        page = school.pupil.get(school.url).text
    assert ("without its computer" in page, "/start/" in page) == (True, False)


def test_it_is_due_when_the_day_ends_for_the_teacher_who_chose_it(school):
    User.objects.filter(pk=school.user.pk).update(time_zone="Asia/Tokyo")
    homework = school.set("computer", **COMPUTER)
    assert homework.due_at == datetime.combine(homework.due_on, time(15), UTC)
    User.objects.filter(pk=school.user.pk).update(time_zone="Europe/Warsaw")
    school.post(homework.pk, **COMPUTER, due_on=homework.due_on, note="Good luck")
    assert Homework.objects.values_list("due_at", "note").get() == (homework.due_at, "Good luck")


def test_late_work_is_told_apart_and_taken_for_a_month(school):
    board = school.exercise()
    late, missed = (school.set("exercises", study=board.study_id, days=days) for days in (40, 1))
    let_pass(days=42)
    school.attempt(board, ANSWER)
    assert [school.progress(each)[0] for each in (late, missed)] == ["late", "not-begun"]
    school.post(late.pk, days=1)
    assert school.progress(late)[0] == "done"


def test_a_pupil_who_comes_later_owes_only_what_is_not_yet_due(school):
    past, current = (school.set("computer", **COMPUTER, days=days) for days in (1, 9))
    let_pass(days=3)
    school.club.memberships.filter(user=school.pupils[0]).update(joined_at=timezone.now())
    assert [school.progress(each)[0] for each in (past, current)] == ["not-set", "not-begun"]
    assert [each.homework for each in school.pupil.get(school.url).context["reports"]] == [current]
    assert [each.asked for each in reports_on(Homework.objects.order_by("due_at"))] == [1, 2]


def test_what_it_is_about_can_be_changed_until_someone_begins(school):
    homework = school.set("puzzles", theme="net", puzzles=1)
    school.post(homework.pk, theme="edge", puzzles=1)
    solve(school.pupil, problems("edge")[0])
    school.post(homework.pk, theme="net", puzzles=2)
    assert (Homework.objects.get().theme, school.progress(homework)) == ("edge", ("begun", 1, 2))


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("puzzles", {"theme": "edge", "puzzles": 0}),
        ("puzzles", {"theme": "chess", "puzzles": 1}),
        ("computer", COMPUTER | {"days": -2}),
        ("computer", COMPUTER | {"due_on": "9999-12-31"}),
        ("computer", COMPUTER | {"size": "3x3"}),
        ("exercises", {"study": "another"}),
    ],
)
def test_bad_input_is_refused_and_the_note_is_kept(school, kind, fields):
    school.exercise()
    answer = school.post(f"new/{kind}", note="Take your time", **fields)
    assert (answer.status_code, "Take your time" in answer.text) == (400, True)
    assert not Homework.objects.exists()


def test_a_repeat_sets_it_once_and_a_class_has_a_limit(school, monkeypatch):
    monkeypatch.setattr(homework_services, "MAX_HOMEWORK", 1)
    for _ in range(2):
        school.set("computer", **COMPUTER, form_id="once")
    assert "at most 1 " in school.post("new/computer", **COMPUTER).text
    assert Homework.objects.count() == 1


def test_pupils_are_told_for_as_long_as_it_stands(school):
    def is_told():
        return "You have homework" in school.pupil.get("/inbox/").text

    homework = school.set("computer", **COMPUTER)
    assert is_told()
    school.start(homework)
    assert [len(each.notifications.unread()) for each in school.pupils] == [0, 1]
    let_pass(days=9)
    assert not is_told()
    school.post(homework.pk, **COMPUTER, days=3)
    assert is_told()
    school.teacher.post(f"{school.url}{homework.pk}/delete/")
    assert not is_told()


def test_only_teachers_manage_it_and_see_who_has_done_what(school, other, staff, client_of):
    homework = school.set("computer", **COMPUTER)
    Pupil.objects.create(user=school.pupils[1], real_name="Anna Próbna")
    own = [f"{school.url}{homework.pk}/", f"{school.url}new/puzzles/", f"{school.url[:-1]}.csv"]
    assert {school.pupil.get(each).status_code for each in own} == {403}
    assert school.pupil.post(f"{own[0]}delete/").status_code == 403
    for outsider in map(client_of, (other, staff)):
        assert {outsider.get(each).status_code for each in (school.url, *own)} == {404}
    [theirs] = make_class(other)
    assert client_of(other).get(f"/clubs/{theirs.pk}/homework/{homework.pk}/").status_code == 404
    assert client_of(other).get(f"/clubs/{make_club(other).pk}/homework/").status_code == 404
    assert not any(each in school.pupil.get(school.url).text for each in ("Próbna", "Sarna7"))
    school.club.memberships.create(user=other, role="leader")
    assert "Anna Próbna" in client_of(other).get(school.url).text


def test_the_spreadsheet_has_real_names_and_no_formula(school):
    for pupil, name in zip(school.pupils, ("Zofia Próbna", "=Adam()"), strict=True):
        Pupil.objects.create(user=pupil, real_name=name)
    homework = school.set("puzzles", theme="edge", puzzles=2)
    solve(school.pupil, problems("edge")[0])
    text = school.teacher.get(f"{school.url[:-1]}.csv").content.decode("utf-8-sig")
    assert list(csv.reader(StringIO(text))) == [
        ["Pupil", "Nick", f"2 puzzles: Reaching the edge ({homework.due_on})", "Solved, of 2"],
        ["'=Adam()", "Sarna7", "Not begun", "0"],
        ["Zofia Próbna", "Lis42", "Begun", "1"],
    ]


def test_the_table_s_queries_grow_with_neither_pupils_nor_homework(school):
    def grow(number):
        board = school.exercise()
        school.set("exercises", study=board.study_id)
        school.set("puzzles", theme="edge", puzzles=2)
        school.set("computer", **COMPUTER)
        school.attempt(board, ANSWER)
        pupil = User.objects.create(nick=f"Kret{number}", classroom=school.club)
        school.club.memberships.create(user=pupil)
        with CaptureQueriesContext(connection) as queries:
            school.teacher.get(school.url)
        return len(queries)

    assert grow(1) == grow(2)


def test_the_front_page_shows_a_pupil_what_they_owe_and_a_teacher_the_count(school, other, rf):
    def page_for(user):
        request = rf.get("/")
        request.user, request.session = user, {}
        template = Template("{% load homework %}{% open_homework club %}")
        return template.render(RequestContext(request, {"club": school.club}))

    board = school.exercise()
    school.set("exercises", study=board.study_id, note="<b>Old</b>", days=1)
    school.set("exercises", study=board.study_id, note="Current")
    school.attempt(board, ANSWER)
    let_pass(days=3)
    done, owing, teacher = map(page_for, (*school.pupils, school.user))
    assert ("Current" in done, "Old" in done, "/start/" in done) == (True, False, False)
    assert ("&lt;b&gt;Old" in owing, owing.count("/start/")) == (True, 2)
    assert ("Done: 1 of 2" in teacher, "Old" in teacher) == (True, False)
    assert not page_for(other).strip()


def test_nothing_is_kept_of_a_pupil_who_has_left(school):
    school.start(school.set("computer", **COMPUTER))
    assert Attempt.objects.count() == 1
    school.club.memberships.filter(user=school.pupils[0]).delete()
    membership_changed.send(type(school.club), club=school.club, user=school.pupils[0])
    assert not Attempt.objects.exists()
