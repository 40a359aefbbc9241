"""The registry of what is one person's, and the archive that they download."""

import json
from io import BytesIO
from zipfile import ZipFile

from django.apps import apps
from django.contrib.sessions.models import Session

from accounts import data_registry
from accounts.models import Relationship, User
from accounts.models.token import Scope
from accounts.services import tokens
from games.lobby import invitations
from kropki import Options
from kropki.clock import TimeControl
from kropki.sgf.record import read
from players.models import Sanction
from players.services import moderation
from tests.site.test_players import edit, picture
from tests.support.chat import post_line
from tests.support.diagrams import BLUE


def download(client):
    archive = ZipFile(BytesIO(client.get("/accounts/data.zip").getvalue()))
    return archive, json.loads(archive.read("account.json"))


def test_every_column_that_points_to_a_user_is_registered_once():
    columns = [
        f"{model._meta.label}.{field.name}"
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.get_fields()
        if field.concrete and field.related_model is User and not field.many_to_many
    ]
    registered = [f"{each.model._meta.label}.{each.name}" for each in data_registry.COLUMNS]
    assert sorted(registered) == sorted(columns), "Add it to the app's personal_data.py."


def test_no_export_overwrites_another(member):
    exported = [each for each in data_registry.COLUMNS if each.export]
    keys = [key for each in exported for key in each.export(each.rows_of(member))]
    assert len(keys) == len(set(keys))


def test_the_download_holds_everything(client_of, member, other, match, tournament):
    client = client_of(member)
    match().play("aa").won_by(BLUE)
    match(is_private=True)
    imported = client.post("/games/import/", {"text": "(;GM[40]SZ[9];B[bb])"}).url.split("/")[-2]
    edit(client, picture(), words="o mnie")
    post_line(member.pk, "lobby", "cześć")
    invitations.invite(other, Options(), TimeControl.correspondence(3), invitee=member)
    cup = tournament(0)
    archive, account = download(client)
    assert (account["nick"], account["words"]) == ("Żaneta", "o mnie")
    assert account["chat"][0]["text"] == "cześć"
    assert account["invitations_received"][0]["inviter__nick"] == "Bartek"
    assert account["organised"][0]["id"] == cup.stored.pk
    assert account["tournament_actions"][0]["kind"] == "created"
    assert len(list(read(archive.read("games.sgf")))) == 3
    assert {"avatar.webp", f"imports/{imported}.sgf"} < set(archive.namelist())


def test_the_download_holds_no_secret_and_nothing_of_others(client_of, member, other, staff):
    client = client_of(member)
    tokens.create(member, "mine", Scope.READ)
    Relationship.objects.create(owner=other, other=member, kind="blocks")
    moderation.report(other, moderation.Subject(member), "abuse", "in confidence")
    moderation.sanction(staff, member, Sanction.Kind.MUTE)
    text = download(client)[0].read("account.json").decode()
    secrets = member.password, member.tokens.get().digest, Session.objects.get().pk
    assert '"mute"' in text
    assert [each for each in (*secrets, "Bartek", "in confidence", "Sowa") if each in text] == []
