"""A tournament's page shows a bounded amount, and draws only what has changed."""

import re
from datetime import UTC, timedelta
from unittest.mock import patch
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.test.signals import template_rendered
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from tests.support.tournaments import player
from tournaments import display, drawing
from tournaments.drawing import Selection
from tournaments.models import PUNCTUAL_WITHIN, Entry
from tournaments.page_room import Reader, contents_for
from tournaments.services import entries, organising
from tournaments.versions import versions_of


@pytest.fixture
def crowd(tournament):
    """A tournament by appointment, so that its start makes no games."""

    def make(size, **fields):
        made, nicks = tournament(0, pace="appointment", **fields), range(1, size + 1)
        users = (User(nick=f"P{n}", nick_key=f"p{n}", nick_skeleton=f"p{n}") for n in nicks)
        Entry.objects.bulk_create(
            Entry(tournament_id=made.id, user=user, rating=1500)
            for user in User.objects.bulk_create(users)
        )
        return made

    return make


@pytest.fixture
def rendered():
    """The names of the sections that have been rendered."""
    names = []

    def note(template, **signal):
        name = re.fullmatch(r"tournaments/(\w+)\.html", template.name or "")
        if name and name[1] not in ("player", "time", "pager"):
            names.append(name[1])

    template_rendered.connect(note)
    yield names
    template_rendered.disconnect(note)


def reader(nick=None, language="en", zone=UTC, **fields):
    return Reader(nick and player(nick).pk, language, zone, **fields)


def content_for(cup, who):
    return contents_for(cup.id, [who]).get(who)


def nicks_in(page, section):
    markup = page.partition(f'data-section="{section}"')[2].partition("data-section")[0]
    return re.findall(r">(P\d+)<", markup)


@pytest.mark.parametrize(
    ("kind", "section", "name", "pages"),
    [
        (None, "standings", "page", 2),
        ("swiss", "standings", "page", 3),
        ("swiss", "pairings", "pairings", 2),
        ("groups", "standings", "page", 3),
        ("knockout", "bracket", "bracket", 2),
    ],
)
def test_each_player_is_on_one_page_of_a_long_list_and_can_turn_to_it(
    crowd, client, monkeypatch, kind, section, name, pages
):
    monkeypatch.setattr("tournaments.services.rounds._MAX_PAIRED_HERE", 64)
    cup = crowd(64, format=kind or "swiss")
    if kind:
        cup.start()
    assert f"{name}={pages}#{section}" in client.get(cup.url).text
    shown = [nicks_in(client.get(cup.url, {name: n}).text, section) for n in range(1, pages + 1)]
    assert sorted(nick for page in shown for nick in page) == sorted(f"P{n + 1}" for n in range(64))
    assert max(map(len, shown)) <= 60
    own = cup.page_for(shown[-1][0], f"{cup.url}?me")
    assert nicks_in(own, section) == shown[-1]
    assert f"{name}={pages}" in re.search('data-socket="(/ws/tournaments/.*?)"', own)[1]


def test_a_bracket_s_last_stages_are_whole_beside_a_branch_of_the_early_ones(
    tournament, client, monkeypatch
):
    monkeypatch.setattr(display, "MAX_MATCHES", 2)
    cup = tournament(8, format="knockout").start().play_out()
    shown = nicks_in(client.get(cup.url, {"bracket": 2}).text, "bracket")
    assert shown == [*("P1", "P4", "P2", "P3"), *("P1", "P2"), *("P2", "P7", "P3", "P6")]


def test_the_log_s_oldest_line_is_on_its_last_page(tournament, client):
    cup = tournament(0)
    for _ in range(display.PAGE_SIZE):
        cup.stored.log.create(kind="limits")
    pages = [client.get(cup.url, {"log": number}).text for number in (1, 2)]
    assert ["Tournament created" in page for page in pages] == [False, True]


def test_a_change_is_drawn_once_and_a_reader_s_own_part_only_if_it_is_theirs(tournament, rendered):
    arena = tournament(6, format="arena").start()
    readers = [reader(f"P{number}") for number in range(1, 7)]
    before = contents_for(arena.id, readers)
    rendered.clear()
    entries.pause(arena.id, player("P1"))
    after = contents_for(arena.id, readers)
    assert (rendered.count("standings"), rendered.count("own")) == (1, 1)
    changed = [each for each in readers if before[each].parts["own"] != after[each].parts["own"]]
    assert changed == readers[:1]
    rendered.clear()
    assert after[readers[0]].parts["standings"] in arena.page_for("P2")
    assert "standings" not in rendered


def test_many_readers_and_many_rooms_take_no_more_queries_than_one(tournament):
    cups = [tournament(6, pace="appointment").start() for _ in range(3)]
    readers = [reader(f"P{number}") for number in range(1, 7)]
    contents_for(cups[0].id, readers)

    def queries(read, *arguments):
        with CaptureQueriesContext(connection) as captured:
            read(*arguments)
        return len(captured)

    ids = [cup.id for cup in cups]
    assert queries(contents_for, ids[0], readers) == queries(contents_for, ids[0], readers[:1])
    assert queries(versions_of, ids) == queries(versions_of, ids[:1])


def test_each_reader_has_their_language_zone_round_and_code(tournament):
    cup = tournament(4).start().play_round().advance().advance(hours=1)
    tokyo = ZoneInfo("Asia/Tokyo")
    readers = [reader(), reader(None, "pl", tokyo, selection=Selection(round=1))]
    plain, chosen = (contents_for(cup.id, readers)[each].parts for each in readers)
    assert ("Round 2" in plain["pairings"], "Runda 1" in chosen["pairings"]) == (True, True)
    assert ("+09:00" in plain["log"], "+09:00" in chosen["log"]) == (False, True)
    lesson = tournament(0, allows_guests="on", entry_code="5b")
    assert 'value="5b"' in content_for(lesson, reader(code="5b")).parts["own"]
    assert "5b" not in content_for(lesson, reader()).parts["own"].replace(lesson.id, "")


def test_a_proposal_is_drawn_again_when_it_lapses(tournament):
    league = tournament(2, pace="appointment").start()
    pairing = league.propose("P1", days=1)
    lapses_at = pairing.proposed_time + PUNCTUAL_WITHIN
    for who, part in (reader("P2"), "own"), (reader("P2", pairing_id=pairing.pk), "appointment"):
        content = content_for(league, who)
        assert ("proposes" in content.parts[part], content.expires_at) == (True, lapses_at)
        with patch("django.utils.timezone.now", lambda: lapses_at + timedelta(seconds=1)):
            assert "proposes" not in content_for(league, who).parts[part]


def test_an_open_page_gets_nothing_that_its_reader_could_not_open(tournament, staff):
    league = tournament(4, pace="appointment").start()
    assert content_for(league, reader("P2", pairing_id=league.pairing_of("P1").pk)) is None
    organising.take_down(league.id, staff, league.now)
    readers = [reader(), reader("P1"), reader(staff.nick)]
    assert list(contents_for(league.id, readers)) == readers[2:]


def test_a_new_nick_is_shown_though_the_tournament_has_not_changed(tournament, client, monkeypatch):
    cup = tournament(1)
    client.get(cup.url)
    User.objects.filter(nick="P1").update(nick="P9")
    monkeypatch.setattr(drawing, "MAX_AGE_MS", -1)
    assert nicks_in(client.get(cup.url).text, "standings") == ["P9"]
