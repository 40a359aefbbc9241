"""Profiles, following and blocking, and a person's own data."""

import re
import warnings
from contextlib import suppress
from datetime import timedelta
from io import BytesIO
from itertools import product

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from accounts.models import SiteSettings, User
from accounts.services import identity
from games.lobby.drawing import draw
from games.lobby.readers import Reader, Readers
from games.models import Game
from games.play.presence import room_of
from players.avatars import reencode
from players.models import Profile
from players.services import deletion
from tests.support.chat import post_line, texts_for
from tests.support.clients import PASSWORD
from tests.support.diagrams import BLUE
from tests.support.matches import Match


def picture(size=(600, 400), kind="JPEG", mode="RGB", **options):
    file = BytesIO()
    Image.new(mode, size).save(file, kind, **options)
    return file.getvalue()


def edit(client, data=None, **fields):
    upload = {"avatar": SimpleUploadedFile("me.jpg", data)} if data else {}
    return client.post("/accounts/profile/", fields | upload)


def test_an_avatar_is_re_encoded_without_its_metadata(client, client_of, member):
    exif = Image.Exif()
    exif[0x010E] = "my street"
    edit(client_of(member), picture(exif=exif, comment="my street") + b"<script>", words="<b>hej")
    served = client.get("/players/Żaneta/avatar.webp").content
    assert (Image.open(BytesIO(served)).size, b"street" in served, b"script" in served) == (
        (256, 256),
        False,
        False,
    )
    assert "&lt;b&gt;hej" in client.get("/players/Żaneta/").text
    edit(client_of(member), remove_avatar="on")
    assert client.get("/players/Żaneta/avatar.webp").status_code == 404


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"<svg onload='x'/>", "not a valid"),
        (picture()[:900], "not a valid"),
        (picture(kind="TIFF"), "not a valid"),
        (picture((5001, 5000), "PNG", "1"), "25 megapixels"),
        (picture() + bytes(5 * 1024 * 1024), "5 MB"),
    ],
    ids=["svg", "cut", "tiff", "pixels", "bytes"],
)
def test_a_bad_avatar_is_refused_and_the_words_stay_in_the_form(client_of, member, data, why):
    page = edit(client_of(member), data, words="moje słowa").text
    assert (why in page, "moje słowa" in page, Profile.objects.count()) == (True, True, 0)


def test_an_avatar_is_turned_upright_even_if_its_metadata_is_damaged():
    exif = Image.Exif()
    exif.update({0x0112: 3, 0x010E: "my street", 0x011A: 72.0, 0x0128: 2})
    whole, image = exif.tobytes(), Image.new("L", (8, 8), "white")
    image.paste("black", (0, 0, 8, 4))

    def top_of(metadata):
        file = BytesIO()
        image.save(file, "JPEG", exif=metadata)
        return Image.open(BytesIO(reencode(BytesIO(file.getvalue())))).getpixel((128, 20))[0]

    assert top_of(b"") < 50 < 200 < top_of(whole)
    for at, byte in product(range(6, len(whole)), (0, 2, 3, 255)):
        # Pillow cannot open a few of these at all, and they are refused.
        with warnings.catch_warnings(action="ignore"), suppress(ValidationError):
            assert not 50 < top_of(whole[:at] + bytes([byte]) + whole[at + 1 :]) < 200


def test_profile_text_has_a_limit_that_counts_a_line_break_as_one(client_of, member):
    assert edit(client_of(member), words="a\r\n" * 999 + "ab").status_code == 302
    assert "at most 2000" in edit(client_of(member), words="a" * 2001).text


def test_search_ignores_case_and_puts_beginnings_first(client, member):
    identity.sign_up("Aneta", PASSWORD)
    page = client.get("/players/?q=ANET").text
    assert page.index(">Aneta<") < page.index(">Żaneta<")
    assert "Aneta" not in client.get("/players/?q=%25").text


def test_search_needs_no_polish_letters(client, member):
    assert ">Żaneta<" in client.get("/players/?q=zanet").text


def test_a_profile_s_totals_hold_the_games_played_together(client, client_of, member, other, guest):
    Match(member, other).play("aa bb").won_by(BLUE)
    together = Match(member, other, is_private=True).play("aa bb").won_by(BLUE)
    Match(guest, other, is_private=True).play("aa bb").won_by(BLUE)

    def lost_as_seen_by(viewer):
        return re.search(r"Lost</dt><dd>(\d+)", viewer.get("/players/Bartek/").text)[1]

    assert "you won 2," in client_of(member).get("/players/Bartek/").text
    viewers = client, client_of(member), client_of(other)
    assert [lost_as_seen_by(viewer) for viewer in viewers] == ["1", "2", "3"]
    pages = [viewer.get("/players/Bartek/") for viewer in viewers]
    assert [len(page.context["rows"]) for page in pages] == [1, 2, 3]
    assert [together.url in page.text for page in pages] == [False, True, True]


def test_a_banned_member_s_profile_is_hidden(client, client_of, member, other, staff):
    follower = client_of(member)
    follower.post("/players/Bartek/tie/", {"tie": "follow"})
    Match(member, other).play("aa bb").won_by(BLUE)
    User.objects.filter(pk=other.pk).update(is_banned=True)
    page = follower.get("/players/Bartek/")
    assert (page.status_code, "Recent games" in page.text) == (404, False)
    assert client.get("/api/players/Bartek").status_code == 404
    assert "Recent games" in client_of(staff).get("/players/Bartek/").text
    assert "Unfollow" in page.text
    follower.post("/players/Bartek/tie/", {"tie": "none"})
    assert follower.post("/players/Bartek/tie/", {"tie": "follow"}).status_code == 403
    assert not member.relationships.exists()


def test_nobody_follows_a_player_who_blocks_them(client_of, member, other):
    follower = client_of(member)
    follower.post("/players/Bartek/tie/", {"tie": "follow"})
    client_of(other).post("/players/Żaneta/tie/", {"tie": "block"})
    assert not member.relationships.exists()
    page = follower.get("/players/Bartek/").text
    assert ('value="follow"' in page, "?opponent=Bartek" in page) == (False, False)
    assert follower.post("/players/Bartek/tie/", {"tie": "follow"}).status_code == 403
    assert not member.relationships.exists()


def test_a_followed_player_s_invitation_comes_first_in_the_lobby(
    client_of, member, other, guest, staff
):
    client_of(member).post("/players/*Józek/tie/", {"tie": "follow"})
    for inviter in (other, guest):
        client_of(inviter).post("/invitations/new/")
    views = Readers({Reader(user.pk, "en") for user in (member, staff)}).views(draw({}, ["en"]))
    mine, theirs = (views[Reader(user.pk, "en")]["invitations"] for user in (member, staff))
    assert mine.index("Józek") < mine.index("Bartek")
    assert theirs.index("Józek") > theirs.index("Bartek")


def test_a_block_stops_invitations_and_chat(client_of, member, other):
    mine, theirs = client_of(member), client_of(other)
    direct = theirs.post("/invitations/new/", {"opponent": "Żaneta"}).url
    to_anyone, my_own = theirs.post("/invitations/new/").url, mine.post("/invitations/new/").url
    post_line(other.pk, "lobby", "hej")
    mine.post("/players/Bartek/tie/", {"tie": "block"})

    assert direct not in mine.get("/").text
    assert to_anyone not in mine.get("/").text
    assert theirs.post("/invitations/new/", {"opponent": "Żaneta"}).status_code == 409
    assert theirs.post(my_own).status_code == 409
    assert [texts_for(user.pk, "lobby") for user in (member, other)] == [[], ["hej"]]
    mine.post("/players/Bartek/tie/", {"tie": "none"})
    assert theirs.post(my_own).status_code == 302


def test_deleting_an_account_leaves_opponents_their_games_without_the_nick(
    client_of, member, other
):
    finished = Match(member, other, is_rated=True).play("aa").won_by(BLUE)
    running = Match(member, other, is_rated=True).play("aa bb")
    post_line(member.pk, room_of(finished.id), "Żaneta here")
    client = client_of(member)
    assert client.post("/accounts/data/", {"current": "wrong"}).status_code == 200
    assert client.post("/accounts/data/", {"current": PASSWORD}).url == "/"
    assert (running.game.result, list(User.objects.all())) == ("W+R", [other])
    for path in ("/games/", finished.url, f"/games/{finished.id}.sgf", "/api/games"):
        text = client_of(other).get(path).content.decode()
        assert ("Bartek" in text, "aneta" in text) == (True, False)


def test_guests_with_no_games_are_cleared_after_30_days(member, guest, match):
    match()
    idle, recent = identity.create_guest("*idle"), identity.create_guest("*recent")
    User.objects.update(seen_on=timezone.localdate() - timedelta(days=31))
    User.objects.filter(pk=recent.pk).update(seen_on=timezone.localdate() - timedelta(days=29))
    deletion.delete_expired_data()
    assert {*User.objects.all()} == {member, guest, recent}
    assert identity.create_guest("*idle").pk != idle.pk
    assert Game.objects.count() == 1


def test_the_privacy_page_has_the_operator_s_words(client):
    SiteSettings.objects.create(contact="Klub <Kropka>", terms="Graj fair.")
    page = client.get("/privacy/").text
    assert ("Klub &lt;Kropka&gt;" in page, "Graj fair." in page) == (True, True)
