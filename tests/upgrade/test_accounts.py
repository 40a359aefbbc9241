"""The release's members, links and reports under today's rules."""

import pytest
from django.core import signing

from accounts import nicks
from accounts.models import User
from accounts.services import identity
from players.services import deletion
from tests.support.clients import PASSWORD
from tests.upgrade import release
from tests.upgrade.release import browser, rolled_back


def use_the_account(nick):
    client = browser()
    client.post("/accounts/login/", {"username": nick, "password": PASSWORD})
    client.post("/accounts/profile/", {"words": f"I am {nick}"})
    User.objects.get(nick=nick).save()
    return client.get(f"/players/{nick}/").text


@pytest.mark.parametrize("nick", ["Walter", "WaIter"])
def test_twins_both_go_on_working(upgraded, nick):
    assert f"I am {nick}" in upgraded.backstage(rolled_back, use_the_account, nick)


def rename_and_imitate(nick):
    identity.rename(User.objects.get(nick=nick), "Wojtek")
    answers = [
        browser().post(
            "/accounts/signup/", {"nick": new, "password1": PASSWORD, "password2": PASSWORD}
        )
        for new in ("Wa1ter", "W0jtek")
    ]
    return ["is taken" in answer.text for answer in answers]


@pytest.mark.parametrize("nick", ["Walter", "WaIter"])
def test_either_twin_alone_keeps_a_third_out(upgraded, nick):
    assert upgraded.backstage(rolled_back, rename_and_imitate, nick) == [True, True]


def test_a_stored_member_is_found_without_polish_letters(upgraded):
    assert ">Żaneta<" in upgraded.backstage(release.get, "/players/?q=zaneta")[1]


def delete_and_read_the_report():
    deletion.delete_account(User.objects.get(nick="Trolik"))
    return release.get("/admin/players/report/1/change/", "Sowa")[1]


def test_a_stored_report_keeps_its_quote_and_the_log(upgraded):
    page = upgraded.backstage(rolled_back, delete_and_read_the_report)
    assert all(words in page for words in ("<mark>Oszukujesz!<", "Obraża mnie.", "Sowa · Mute"))
    assert "Trol" not in page


def open_bartek_s_link():
    token = signing.dumps([2, "bartek@kropki.example"], salt="confirm e-mail")
    answer = browser().get(f"/accounts/email/confirm/{token}/")
    return "out of date" in answer.text, User.objects.get(nick="Bartek").unconfirmed_email


def test_a_link_that_the_release_sent_is_out_of_date_and_can_be_asked_for_again(upgraded):
    assert upgraded.backstage(rolled_back, open_bartek_s_link) == (True, "bartek@kropki.example")


def nick_columns():
    columns = User.objects.values_list("nick", "nick_skeleton", "search_key")
    return [
        (stored, [nicks.skeleton_of(nick), nicks.search_key(nick)]) for nick, *stored in columns
    ]


def test_stored_nicks_are_folded_as_new_ones_are(upgraded):
    stored, expected = zip(*upgraded.backstage(nick_columns), strict=True)
    assert stored == expected
