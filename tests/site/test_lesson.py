"""Pairing a class, watching its boards, and calling it to a study."""

from collections import Counter
from datetime import timedelta
from random import Random

import pytest

from accounts.models import Relationship
from clubs.classroom import matching
from clubs.models import Call
from clubs.pupils.models import Pupil
from games.lobby.places import Place, places_of
from games.models import Game, Seat
from realtime import presence
from runtime import timestamps
from studies import services as studies
from tests.support.clubs import make_class
from tests.support.matches import Match
from tests.support.studies import content_of


class Lesson:
    def __init__(self, teacher, client, size):
        self.club, *self.pupils = make_class(teacher, *(f"Uczen{n}" for n in range(size)))
        self.teacher, self.client, self.url = teacher, client, self.club.get_absolute_url()
        self.ids = [each.pk for each in self.pupils]
        presence.store(self.ids)

    def post(self, action, **fields):
        return self.client.post(f"{self.url}{action}/", fields)

    def places(self):
        found = places_of(self.ids, self.ids)
        return [found.get(pk, Place()) for pk in self.ids]

    def study(self):
        return studies.create(self.teacher, "Drabinka", content_of(), club=self.club)


@pytest.fixture
def lesson(member, client_of):
    return lambda size: Lesson(member, client_of(member), size)


def pairs():
    return {frozenset(seat.user_id for seat in game.sides) for game in Game.objects.running()}


def test_one_press_takes_everyone_who_is_online_to_a_game(lesson):
    lesson = lesson(6)
    presence.store([], lesson.ids[5:])
    assert lesson.post("pair").url == f"{lesson.url}boards/"
    assert Counter(Game.objects.values_list("source", flat=True)) == {"class": 2, "computer": 1}
    tables = dict(Seat.objects.exclude(user=None).values_list("user", "game"))
    expected = [f"/games/{tables[pk]}/" for pk in lesson.ids[:5]]
    assert [each.paired for each in lesson.places()] == [*expected, None]
    assert "At least two pupils" in lesson.post("pair").text
    assert Game.objects.count() == 3


def test_chosen_pupils_play_and_the_terms_are_remembered(lesson, other):
    lesson = lesson(4)
    stranger = make_class(other, "Borsuk")[1]
    assert lesson.post("pair", pupils=[lesson.ids[0], stranger.pk]).status_code == 200
    lesson.post("pair", pupils=lesson.ids[:2], variant="no-territory", size="9x9", stakes="rated")
    assert pairs() == {frozenset(lesson.ids[:2])}
    lesson.post("pair")
    assert len(pairs()) == 2
    terms = Game.objects.values_list("variant", "width", "is_rated", "is_private", "has_pupil")
    assert set(terms) == {("no-territory", 9, True, True, True)}


def test_the_next_press_gives_new_opponents_and_heeds_blocks(lesson):
    lesson = lesson(4)
    Relationship.objects.create(owner=lesson.pupils[0], other=lesson.pupils[1], kind="blocks")
    met = set()
    for _ in range(2):
        lesson.post("pair")
        met |= pairs()
        lesson.post("abort")
        assert not pairs()
    assert len(met) == 4
    assert frozenset(lesson.ids[:2]) not in met


def test_near_ratings_meet_colours_even_out_and_the_odd_one_changes():
    ratings = (1000, 2000, 1010, 2010)
    pupils = [matching.Pupil(pk, rating, blues=pk) for pk, rating in enumerate(ratings)]
    assert matching.pair(pupils, Random(1)) == ([(0, 2), (1, 3)], [])
    for seed in range(5):
        trio = [
            matching.Pupil(pk, 1500, recent) for pk, recent in enumerate([(None,), (), (None,)])
        ]
        assert matching.pair(trio, Random(seed))[1] == [1]


def test_the_teacher_sees_every_board_by_real_name(lesson):
    lesson = lesson(5)
    for pupil, name in zip(lesson.pupils, ("Ala", "Ola <b>", "Ela", "Ula", "Iza"), strict=True):
        Pupil.objects.create(user=pupil, real_name=f"{name} Próbna")
    presence.store([], lesson.ids[4:])
    Match(*lesson.pupils[:2], now=timestamps.now_ms()).play("aa bb cc")
    Match(lesson.pupils[2], None, now=timestamps.now_ms())
    parts = lesson.client.get(f"{lesson.url}boards/").context["parts"]
    assert parts["games"].count("<svg") == 2
    assert all(name in parts["games"] for name in ("Ala P", "Ola &lt;b&gt; P", "Ela P", "Computer"))
    assert "not playing: 1.</b> Ula" in parts["pupils"]
    assert "Not online: 1.</b> Iza" in parts["pupils"]


class TestCall:
    def test_it_takes_everyone_but_those_whose_clock_runs(self, lesson):
        lesson = lesson(4)
        lesson.post("pair", pupils=lesson.ids[:2])
        Match.of(Game.objects.get().pk, timestamps.now_ms()).play("aa bb")
        url = lesson.post("call", study=(study := lesson.study()).pk).url
        study.refresh_from_db()
        assert (url, study.presenter) == (study.get_absolute_url(), lesson.teacher)
        places = lesson.places()
        assert {each.lesson for each in places} == {url}
        assert [each.paired and each.paired.split("?")[0] for each in places] == [
            None,
            None,
            url,
            url,
        ]
        assert "teacher is calling" in places[0].bar("/puzzles/", "en")
        assert places[0].bar(url, "en") == ""

    def test_a_second_call_is_another_and_each_comes_to_an_end(self, lesson):
        lesson = lesson(2)
        study = lesson.study()
        lesson.post("call", study=study.pk)
        Call.objects.update(made_at=Call.objects.get().made_at - timedelta(minutes=44))
        first = lesson.places()[0].paired
        lesson.post("call", study=study.pk)
        assert len({None, first, lesson.places()[0].paired}) == 3
        for end in (
            lambda: lesson.post("call", end=""),
            lambda: Call.objects.update(made_at=Call.objects.get().made_at - timedelta(minutes=46)),
            lambda: lesson.post("pair"),
        ):
            lesson.post("call", study=study.pk)
            end()
            assert lesson.places()[0].lesson == ""

    def test_only_to_a_study_of_the_class(self, lesson, member):
        own = studies.create(member, "Moja", content_of())
        assert lesson(1).post("call", study=own.pk).status_code == 404
