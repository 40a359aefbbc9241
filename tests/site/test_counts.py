"""The numbers on every page are read again only for those whom a change concerns."""

import pytest

from games.lobby import counts, rotation
from notifications.services import mark_read


@pytest.fixture
def were_read(monkeypatch):
    found, read = [], counts.read_counts
    monkeypatch.setattr(counts, "read_counts", lambda ids: found.append(set(ids)) or read(ids))
    return found


def test_a_notification_or_a_new_page_has_its_user_read_again(
    member, other, staff, correspondence_game, were_read, monkeypatch
):
    monkeypatch.setattr(rotation, "MAX_ROWS_AT_ONCE", 0)
    cache, everyone = counts.CountCache(), {member.pk, other.pk, staff.pk}
    match = correspondence_game()
    assert cache.read(everyone)[member.pk] == ({match.url: 1}, 1, 1)
    assert cache.read(everyone)[member.pk] == ({match.url: 1}, 1, 1)
    match.play("aa")
    assert cache.read(everyone)[other.pk] == ({match.url: 1}, 1, 1)
    mark_read(other)
    assert cache.read(everyone)[other.pk] == ({}, 1, 1)
    assert cache.read(everyone, afresh={member.pk})[member.pk] == ({}, 1, 0)
    assert were_read == [everyone, set(), {other.pk}, {other.pk}, {member.pk}]


def test_the_others_are_read_in_turn(member, other, were_read, monkeypatch):
    monkeypatch.setattr(rotation, "MAX_ROWS_AT_ONCE", 1)
    cache, both = counts.CountCache(), {member.pk, other.pk}
    for _ in range(3):
        cache.read(both)
    assert sorted(map(tuple, were_read[1:])) == [(member.pk,), (other.pk,)]
