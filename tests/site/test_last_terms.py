import pytest

from games.models import Invitation, LastTerms
from players.services import deletion

NEW = "/invitations/new/"
TERMS = {
    "variant": "no-territory",
    "size": "39x32",
    "start": "two-crosses",
    "clock": "delay",
    "minutes": "1.5",
    "seconds": "7",
    "colour": "red",
    "handicap": "2",
    "instant_win": "15",
    "audience": "link",
    "private": "on",
}


def shown(client, address=NEW, **query):
    form = client.get(address, query).context["form"]
    return {name: str(form[name].value()) for name in TERMS if name in form.fields}


def test_the_form_starts_with_the_last_terms_in_any_browser(client_of, member, other):
    defaults = shown(client_of(member))
    client_of(member).post(NEW, TERMS)
    assert shown(client_of(member)) == TERMS
    assert shown(client_of(other)) == defaults
    assert shown(client_of(member), "/computer/")["size"] != "39x32"


def test_the_address_beats_the_last_terms(client_of, member, other):
    client_of(member).post(NEW, TERMS)
    changes = {"size": "9x9", "audience": "player"}
    assert shown(client_of(member), size="9x9", opponent=other.nick) == TERMS | changes


def test_the_opponent_and_refused_terms_are_not_remembered(client_of, member, other):
    client = client_of(member)
    client.post(NEW, {"size": "11x11", "audience": "player", "opponent": other.nick})
    client.post(NEW, {"size": "99x99"})
    form = client.get(NEW).context["form"]
    assert [form[name].value() for name in ("size", "audience", "opponent")] == [
        "11x11",
        "anyone",
        None,
    ]


def test_a_post_gets_the_site_s_defaults_and_not_the_last_terms(client_of, member):
    for fields in (TERMS, {}):
        link = client_of(member).post(NEW, fields).url
    invitation = Invitation.objects.get(pk=link.split("/")[2])
    assert (invitation.variant, invitation.width, invitation.is_private) == ("territory", 20, False)


@pytest.mark.parametrize("language", ["en", "pl"])
def test_a_fraction_of_a_minute_suits_a_number_field_in_any_language(client_of, member, language):
    client = client_of(member)
    client.post(NEW, TERMS)
    assert 'value="1.5"' in client.get(NEW, headers={"Accept-Language": language}).text


def test_they_go_with_the_account(client_of, member):
    client_of(member).post(NEW, TERMS)
    deletion.delete_account(member)
    assert not LastTerms.objects.exists()
