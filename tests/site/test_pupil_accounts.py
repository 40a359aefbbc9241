"""A teacher makes pupils' accounts from a list, and manages them. Every name here is made up."""

import re
from collections import namedtuple
from datetime import timedelta

import pytest
from django.conf import settings as site_settings
from django.contrib.auth import get_user
from django.core import serializers
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts import data_registry, nicks, rate_limits
from accounts.models import Club, User
from accounts.models.club import membership_changed
from clubs.pupils import cards as card_service
from clubs.pupils import credentials, limits, releases
from clubs.pupils.models import Batch, FormerPupil, Pupil, Release
from clubs.pupils.names import real_names
from clubs.pupils.views import teachers
from clubs.pupils.words import WORDS
from games.models import Seat
from tests.formats.test_name_lists import workbook
from tests.support.clients import PASSWORD
from tests.support.clubs import make_class, make_club
from tests.support.matches import Match

Card = namedtuple("Card", "nick password secret")
NEW_PASSWORD = {"password1": PASSWORD, "password2": PASSWORD}


class Teacher:
    def __init__(self, user, club):
        self.user, self.club, self.client = user, club, Client()
        self.client.force_login(user)

    def post(self, path="", **fields):
        return self.client.post(f"/clubs/{self.club.pk}/pupils/{path}", fields)

    def add(self, *names, **fields):
        return cards_on(self.post(names="\n".join(names), **fields))

    def act_on(self, card, action, **fields):
        return self.post(f"{user_of(card).pk}/{action}", **fields)

    def release(self, card, **fields):
        return re.search("<code>(.*?)</code>", self.act_on(card, "release/", **fields).text)[1]


@pytest.fixture
def teacher(member, monkeypatch):
    # The link in place of its picture.
    monkeypatch.setattr(teachers, "qr_code", lambda link: f"QR[{link}]")
    return Teacher(member, *make_class(member))


@pytest.fixture
def card(teacher):
    return teacher.add("Anna Kowalska")[0]


@pytest.fixture
def changes():
    seen = []

    def note(club, user, **signal):
        seen.append((club.pk, user.nick))

    membership_changed.connect(note)
    yield seen
    membership_changed.disconnect(note)


def cards_on(page):
    codes = re.findall("<code[^>]*>(.*?)</code>", page.text)
    secrets = re.findall(r"QR\[http://testserver/card/#(\w+)\]", page.text)
    return [Card(*each) for each in zip(codes[::2], codes[1::2], secrets, strict=True)]


def user_of(card):
    return User.objects.get(nick=card.nick)


def scanned(card, client=None):
    client = client or Client()
    client.post("/card/", {"secret": card.secret})
    return client


def typed(nick, password, address="/accounts/login/"):
    client = Client()
    client.post(address, {"username": nick, "password": password})
    return client


def nick_in(client):
    return getattr(get_user(client), "nick", None)


def works(card):
    """Whether the password logs in, and whether the QR code does."""
    return bool(nick_in(typed(card.nick, card.password))), bool(nick_in(scanned(card)))


def claim(code, client=None, **fields):
    return (client or Client()).post("/claim/", {"code": code, **NEW_PASSWORD, **fields})


def test_a_list_makes_an_account_and_a_card_for_each_name(teacher, changes):
    User.objects.filter(pk=teacher.user.pk).update(language="pl", time_zone="Europe/Warsaw")
    page = teacher.post(names="Anna Kowalska\r\n<b>Jan</b>")
    cards = cards_on(page)
    assert (page.status_code, len(cards)) == (200, 2)
    assert "no-store" in page["Cache-Control"]
    assert "&lt;b&gt;Jan" in page.text
    assert changes == [(teacher.club.pk, card.nick) for card in cards]
    for card in cards:
        pupil = user_of(card)
        assert (pupil.classroom, pupil.email) == (teacher.club, "")
        assert (pupil.language, pupil.time_zone) == ("pl", "Europe/Warsaw")
        assert teacher.club.has_member(pupil.pk)
        assert works(card) == (True, True)


def test_only_hashes_and_names_are_stored(teacher):
    table = [["Imię", "Nazwisko", "PESEL"], ["Anna", "Kowalska", "17210112345"]]
    [card] = cards_on(teacher.post(file=SimpleUploadedFile("a.xlsx", workbook(a=table))))
    rows = [*User.objects.all(), *Pupil.objects.all(), *Batch.objects.all()]
    stored = serializers.serialize("json", rows) + str(dict(teacher.client.session))
    assert stored.count("Anna Kowalska") == 1
    assert not any(each in stored for each in (card.password, card.secret, "17210112345"))
    assert data_registry.export(user_of(card))["pupil"] == [{"real_name": "Anna Kowalska"}]
    assert "Kowalska" not in str(data_registry.export(teacher.user))


def test_an_ambiguous_list_is_shown_back_before_anything_is_made(teacher, card):
    page = teacher.post(names="Klasa 4b\n1. kowalska anna\n2. Jan Lis\n3. Jan Lis")
    form = page.context["form"]
    assert form["names"].value() == "kowalska anna\nJan Lis\nJan Lis"
    for cause in ("“Klasa 4b” does not look", "is here already", "more than once"):
        assert cause in page.text
    assert (cards_on(page), teacher.club.pupils.count()) == ([], 1)
    checked = form["checked"].value().replace("\n", "\r\n")
    assert teacher.add("Ola", "Ola", checked=checked) == []
    assert len(teacher.add("Jan Lis", "Jan Lis", checked=checked)) == 2


@pytest.mark.parametrize(
    ("names", "file", "cause"),
    [
        (" \n", None, "No names were found"),
        ("Ala\n" + "x" * 400, None, "at most 80 characters"),
        pytest.param("Ala\n" * 1001, None, "over 1000 rows", id="long"),
        ("Ala", b"%PDF-1.7", "This is a PDF document"),
        ("Ala", b"Ola", "put after those in the box"),
    ],
)
def test_bad_input_makes_nothing_and_keeps_the_text(teacher, names, file, cause):
    page = teacher.post(names=names, **{"file": SimpleUploadedFile("a", file)} if file else {})
    assert cause in page.text
    assert page.context["form"]["names"].value().startswith(names)
    assert not teacher.club.pupils.exists()


def test_a_resent_form_shows_the_same_cards_until_they_are_replaced(teacher):
    ala, ola = teacher.add("Ala", "Ola", form_id="one")
    assert teacher.add("Ala", "Ola", form_id="one") == [ala, ola]
    [new] = cards_on(teacher.act_on(ala, "reset/", form_id="two"))
    client = scanned(new)
    assert cards_on(teacher.act_on(ala, "reset/", form_id="two")) == [new]
    assert nick_in(client) == ala.nick
    assert teacher.add("Ala", "Ola", form_id="one") == [ola]
    assert (works(ala), teacher.club.pupils.count()) == ((False, False), 2)


def test_a_file_is_part_of_what_makes_a_form_the_same(teacher):
    def upload(name):
        return cards_on(teacher.post(form_id="one", file=SimpleUploadedFile("a.csv", name)))

    assert upload(b"Ala") == upload(b"Ala") != upload(b"Ola")
    assert list(real_names(teacher.club).values()) == ["Ala", "Ola"]


def while_hashing(monkeypatch, happen):
    make_password = card_service.make_password

    def interrupted(password):
        monkeypatch.setattr(card_service, "make_password", make_password)
        happen()
        return make_password(password)

    monkeypatch.setattr(card_service, "make_password", interrupted)


def test_two_presses_at_once_make_one_class_and_hash_outside_any_transaction(teacher, monkeypatch):
    names, second, depth = [f"Pupil {n}" for n in range(40)], [], len(connection.atomic_blocks)

    def press_again():
        assert len(connection.atomic_blocks) == depth
        second.extend(teacher.add(*names, form_id="one"))

    while_hashing(monkeypatch, press_again)
    assert teacher.add(*names, form_id="one") == second
    assert len(second) == teacher.club.pupils.count() == 40


def test_a_reset_that_a_release_overtakes_leaves_the_owners_password(teacher, card, monkeypatch):
    code = teacher.release(card)
    while_hashing(monkeypatch, lambda: claim(code))
    assert cards_on(teacher.post("reset/")) == []
    assert user_of(card).check_password(PASSWORD)


@pytest.mark.parametrize("language", dict(site_settings.LANGUAGES))
def test_nicks_and_passwords_are_typed_with_plain_keys(language):
    words = WORDS[language]
    assert len(set(words.adjectives)) == len(set(words.animals)) == 32
    assert len(set(words.for_passwords)) in (0, 128)
    longest = max(words.adjectives, key=len) + max(words.animals, key=len) + "1234"
    assert nicks.member_nick(longest) == longest
    letters = "".join(words.adjectives + words.animals + words.for_passwords)
    assert re.fullmatch("[A-Za-z]+|[А-ЩЫ-Яа-щы-яІіЄєЇї]+", letters)
    password = credentials.derive("seed", 0, language).password
    assert re.fullmatch(r"([a-z]+-){3}\d{3}|\d{3}-\d{3}-\d{3}", password)
    assert credentials.as_printed(f" {password.upper().replace('-', ' ')} ") == password


def test_a_nick_has_no_word_of_the_name_and_is_not_a_classmates():
    others = [f"{each}Kot1234" for each in WORDS["pl"].adjectives]
    for _ in range(300):
        assert not re.search(
            "Lis|Cichy|Kot", credentials.random_nick("pl", "Lisowska Cicha", others)
        )


def test_the_class_list_is_in_alphabetical_order(teacher):
    names = ["P 2", "P 10", "Émile", "Ewa", "Lucyna", "Łucja", "Żak", "Ґудзь", "Дем'ян", "Іван"]
    names = [*names[2:6], *names[:2], *names[6:]]
    teacher.add(*reversed(names))
    assert list(real_names(teacher.club).values()) == names


def test_a_card_replaces_whoever_was_logged_in_and_lasts_until_the_browser_closes(teacher):
    ala, ola = teacher.add("Ala", "Ola")
    client = scanned(ola, scanned(ala))
    assert nick_in(client) == ola.nick
    assert client.cookies["sessionid"]["max-age"] == ""
    sloppy = {"username": ala.nick.lower(), "password": ala.password.upper().replace("-", " ")}
    client.post("/card/", sloppy)
    assert nick_in(client) == ala.nick
    assert typed(ala.nick, ala.password).cookies["sessionid"]["max-age"] == ""


def test_a_guests_games_do_not_pass_to_the_pupil_who_comes_next(card, guest, other, client_of):
    Match(other, guest)
    assert nick_in(scanned(card, client_of(guest))) == card.nick
    assert Seat.objects.filter(user=guest).exists()


def test_a_card_logs_nobody_in_by_a_get_or_when_banned_or_past_the_limit(card, client, settings):
    client.get("/card/", {"secret": card.secret})
    assert client.post("/card/", {"secret": ""}).status_code == 200
    User.objects.filter(nick=card.nick).update(is_banned=True)
    assert client.post("/card/", {"secret": card.secret}).status_code == 403
    User.objects.filter(nick=card.nick).update(is_banned=False)
    settings.RATES = settings.RATES | {"log_ins": "1 per hour"}
    assert client.post("/card/", {"secret": "guess"}).status_code == 403
    assert client.post("/card/", {"secret": card.secret}).status_code == 429
    assert nick_in(client) is None


def test_every_teacher_manages_every_pupil_after_the_one_who_made_them_has_gone(teacher, other):
    ala, ola = teacher.add("Ala", "Ola")
    teacher.club.memberships.create(user=other, role="leader")
    data_registry.delete(teacher.user)
    second, client = Teacher(other, teacher.club), scanned(ala)
    second.act_on(ala, "", name=" Alicja  Nowak ")
    assert "Alicja Nowak" in second.client.get(f"/clubs/{second.club.pk}/pupils/").text
    new_cards = cards_on(second.post("reset/"))
    assert [each.nick for each in new_cards] == [ala.nick, ola.nick]
    assert (works(ala), works(new_cards[0])) == ((False, False), (True, True))
    assert nick_in(client) is None
    assert user_of(ala).sockets_closed_at


@pytest.mark.parametrize(
    "action", ["", "reset/", "move/", "delete/", "release/", "release/cancel/"]
)
def test_nobody_but_a_teacher_of_the_pupils_class_acts_on_them(teacher, card, other, staff, action):
    own_class, _ = make_class(other, "Obcy")
    assert Teacher(other, own_class).act_on(card, action).status_code == 404
    for user, status in ((other, 404), (staff, 404), (user_of(card), 403)):
        page = Teacher(user, teacher.club).act_on(card, action)
        assert (page.status_code, "Kowalska" in page.text) == (status, False)
    assert works(card) == (True, True)


def test_a_new_nick_comes_with_a_new_card(teacher, card):
    pk = user_of(card).pk
    [new] = cards_on(teacher.act_on(card, "reset/", new_nick="1"))
    assert (user_of(new).pk, works(new)) == (pk, (True, True))
    assert nick_in(typed(card.nick, new.password)) is None


def test_deleting_a_pupil_erases_the_name_and_the_card(teacher, card, changes):
    teacher.act_on(card, "delete/")
    assert Pupil.objects.count() == User.objects.pupils().count() == 0
    assert (works(card), changes) == ((False, False), [(teacher.club.pk, card.nick)])


def test_a_pupil_moves_only_to_a_class_of_the_same_teacher_with_room(teacher, card, other, changes):
    [foreign], [own] = make_class(other), make_class(teacher.user)
    full, *_ = make_class(teacher.user, *(f"Uczen{n}" for n in range(40)))
    for refused in (foreign, full, make_club(teacher.user)):
        teacher.act_on(card, "move/", to=refused.pk)
        assert user_of(card).classroom == teacher.club
    teacher.act_on(card, "move/", to=own.pk)
    assert list(Club.objects.of(user_of(card).pk)) == [own]
    assert (real_names(teacher.club), [*real_names(own).values()]) == ({}, ["Anna Kowalska"])
    assert changes == [(teacher.club.pk, card.nick), (own.pk, card.nick)]
    assert works(card) == (True, True)


def test_a_released_account_opens_up_only_when_its_owner_sets_a_password(teacher, card, changes):
    game_id, at_school = Match(teacher.user, user_of(card)).game.pk, scanned(card)
    code = teacher.release(card, form_id="one")
    assert teacher.release(card, form_id="one") == code
    assert (user_of(card).is_pupil, works(card), changes) == (True, (True, True), [])

    at_home = Client()
    assert claim(code.lower().replace("-", " "), at_home).status_code == 302
    owner = user_of(card)
    assert (owner.is_pupil, owner.memberships.count()) == (False, 0)
    assert changes == [(teacher.club.pk, card.nick)]
    assert not Pupil.objects.exists()
    assert (nick_in(at_home), nick_in(at_school)) == (card.nick, None)
    assert at_home.cookies["sessionid"]["max-age"]
    assert works(card) == (False, False)
    assert nick_in(typed(card.nick, PASSWORD)) == card.nick
    assert Client().get(f"/games/{game_id}/").status_code == 404
    assert claim(code).status_code == 400
    assert teacher.act_on(card, "reset/").status_code == 404


def test_the_owner_may_choose_a_nick_and_a_taken_one_costs_nothing(teacher, card, client):
    code, pk = teacher.release(card), user_of(card).pk
    assert "That nick is taken" in claim(code, nick=teacher.user.nick).text
    assert works(card) == (True, True)
    client.get("/claim/")
    for _ in range(2):
        assert claim(code, client, nick="Kometa", form_id="one").status_code == 302
    assert User.objects.get(pk=pk).nick == nick_in(client) == "Kometa"


@pytest.mark.parametrize("end", ["cancelled", "replaced", "expired", "teacher left"])
def test_a_release_code_ends(teacher, card, other, end):
    code = teacher.release(card)
    teacher.club.memberships.create(user=other, role="leader")
    if end == "expired":
        Release.objects.update(created_at=timezone.now() - timedelta(days=31))
    elif end == "teacher left":
        teacher.user.memberships.all().delete()
    else:
        path = "release/cancel/" if end == "cancelled" else "release/"
        Teacher(other, teacher.club).act_on(card, path)
    assert releases.BadCode.text in claim(code).text
    assert user_of(card).is_pupil


def assert_refused_whole(teacher, cause):
    before = User.objects.count()
    page = teacher.post(file=SimpleUploadedFile("a.csv", b"Name\nEla\nUla"))
    assert (page.status_code >= 400, cause in page.text) == (True, True)
    assert (page.context["form"]["names"].value(), User.objects.count()) == ("Ela\nUla", before)


def test_a_class_has_at_most_forty_pupils(teacher):
    [teacher.club, *_] = make_class(teacher.user, *(f"Uczen{n}" for n in range(39)))
    assert_refused_whole(teacher, "at most 40 pupils. Places left: 1.")


def test_neither_deleting_nor_a_restart_gives_the_days_allowance_back(teacher, monkeypatch):
    monkeypatch.setitem(limits.DAILY, Batch.Kind.ACCOUNTS, 3)
    for card in teacher.add("Ala", "Ola"):
        teacher.act_on(card, "delete/")
    rate_limits.forget_tries()
    [teacher.club] = make_class(teacher.user)
    assert_refused_whole(teacher, "3 accounts in 24 hours. You have 1 left.")
    Batch.objects.update(created_at=timezone.now() - timedelta(hours=25))
    assert len(teacher.add("Ela", "Ula")) == 2


def test_pupils_and_sign_ups_share_the_addresss_limit(teacher, settings, client):
    settings.RATES = settings.RATES | {"sign_ups": "3 per hour"}
    teacher.add("Ala", "Ola")
    assert_refused_whole(teacher, "yours has 1 left")
    teacher.add("Ela")
    assert client.post("/accounts/signup/", {"nick": "Nowy", **NEW_PASSWORD}).status_code == 429


@pytest.mark.parametrize(("kind", "action"), [("releases", "release/"), ("cards", "reset/")])
def test_releases_and_new_cards_are_limited(teacher, card, kind, action):
    Batch.objects.create(teacher=teacher.user, kind=kind, size=limits.DAILY[kind] - 1)
    assert [teacher.act_on(card, action).status_code for _ in range(2)] == [200, 429]


def test_a_muted_teacher_makes_and_releases_no_account(teacher, card):
    User.objects.filter(pk=teacher.user.pk).update(is_muted=True)
    assert_refused_whole(teacher, "While you are muted")
    assert teacher.act_on(card, "release/").status_code == 403


def test_a_released_account_waits_before_it_makes_others(teacher, card):
    claim(teacher.release(card))
    owner = Teacher(user_of(card), *make_class(user_of(card)))
    assert_refused_whole(owner, "For 30 days after its release")
    FormerPupil.objects.update(released_at=timezone.now() - timedelta(days=31))
    assert len(owner.add("Ela")) == 1
