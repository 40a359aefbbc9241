"""What outlives a deleted account, for how long, and in what form."""

from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone

from accounts.models import User
from accounts.services import identity
from chat.models import Line
from players.models import Report, Sanction
from players.services import deletion, moderation
from tests.support.chat import post_line
from tests.support.clients import PASSWORD
from tests.support.diagrams import BLUE
from tests.support.matches import Match


@pytest.fixture
def walter(client_of, member, staff):
    """A member who has played, and been reported, renamed and muted."""
    walter = identity.sign_up("Hultaj", PASSWORD)
    Match(walter, member).play("aa").won_by(BLUE)
    for author, text in [(member, "before"), (walter, "<b>rude"), (member, "after")]:
        post_line(author.pk, "lobby", text)
    client_of(member).post(f"/chat/lobby/{walter.chat_lines.get().pk}/report/", {"reason": "abuse"})
    moderation.rename(staff, walter, "Walter")
    moderation.sanction(staff, walter, Sanction.Kind.MUTE)
    return walter


@pytest.fixture
def delete(client_of):
    def by_its_owner(user):
        assert client_of(user).post("/accounts/data/", {"current": PASSWORD}).url == "/"

    return by_its_owner


@pytest.fixture
def clean_up_after(monkeypatch):
    start = timezone.now()

    def days_later(days):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(days=days))
        deletion.delete_expired_data()

    return days_later


def is_free(client, nick):
    client.cookies.clear()
    fields = {"nick": nick, "password1": PASSWORD, "password2": PASSWORD}
    return "is taken" not in client.post("/accounts/signup/", fields).text


def test_staff_can_read_a_report_when_everyone_in_it_has_gone(
    client_of, delete, walter, member, staff
):
    client = client_of(User.objects.create_superuser("Puchacz"))
    delete(walter)
    assert (Report.objects.count(), Sanction.objects.count()) == (1, 2)
    report = Report.objects.get()
    address = f"/admin/players/report/{report.pk}/change/"
    page = client.get(address).text
    assert page.index(" before\n") < page.index("<mark>&lt;b&gt;rude<") < page.index(" after\n")
    delete(member)
    delete(staff)
    report, entry = Report.objects.get(), Sanction.objects.get(kind="mute")
    accused, reporter, moderator = (
        f"Deleted account {number}"
        for number in (
            report.deleted_accused_id,
            report.deleted_reporter_id,
            entry.deleted_moderator_id,
        )
    )
    for path, words in {
        address: [accused, reporter, f"{moderator} · Mute", "&lt;b&gt;rude"],
        "/admin/players/report/?q=walter": [accused, reporter],
        "/admin/players/sanction/?q=Walter": [accused, moderator],
        f"/admin/players/sanction/{entry.pk}/change/": [accused, moderator],
    }.items():
        page = client.get(path).text
        assert [each for each in words if each not in page] == []
    assert accused not in client.get("/admin/players/report/?q=Bartek").text
    client.post(address, {"deed": "close"})
    assert Report.objects.get().is_closed


def test_a_deleted_member_s_nick_stays_taken_and_is_in_no_table(client, delete, walter):
    delete(walter)
    everything = str([list(model.objects.values()) for model in apps.get_models()]).lower()
    assert [nick in everything for nick in ("walter", "hultaj", "żaneta")] == [False, False, True]
    nicks = "Walter", "wALTER", "WaIter", "Waiter"
    assert [is_free(client, nick) for nick in nicks] == [False, False, False, True]


def test_the_digest_of_a_nick_is_of_no_use_without_the_secret_key(client, delete, member, settings):
    delete(member)
    assert not is_free(client, "Żaneta")
    settings.SECRET_KEY = "another key"
    assert is_free(client, "Żaneta")


def test_all_is_forgotten_a_year_after_the_deletion(client, delete, walter, clean_up_after):
    delete(walter)
    seen = []
    for days in (364, 366):
        clean_up_after(days)
        seen.append((Report.objects.count(), Sanction.objects.count(), is_free(client, "Walter")))
    assert seen == [(1, 2, False), (0, 0, True)]


def test_an_open_report_and_the_log_outlast_their_authors_year(
    delete, walter, member, staff, clean_up_after
):
    delete(member)
    delete(staff)
    clean_up_after(366)
    assert (Report.objects.get().accused, walter.sanctions.count()) == (walter, 2)


@pytest.mark.parametrize("is_idle", [False, True])
def test_a_report_outlives_a_guest_whose_nick_is_free_again(
    client_of, delete, member, guest, clean_up_after, is_idle
):
    post_line(guest.pk, "lobby", "rude")
    client_of(member).post(f"/chat/lobby/{Line.objects.get().pk}/report/", {"reason": "abuse"})
    if is_idle:
        clean_up_after(32)
    else:
        delete(guest)
    assert (Report.objects.count(), Line.objects.count()) == (1, 0)
    assert Report.objects.get().quote == "rude"
    assert identity.create_guest("*Józek").pk != guest.pk
