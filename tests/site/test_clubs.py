import pytest

from accounts.models import Club, User
from chat.models import Chat
from clubs.services import closing, leading, members
from players.models import Sanction
from players.services import deletion, moderation
from runtime.errors import Refusal
from tests.support.chat import post_line, texts_for
from tests.support.clients import PASSWORD
from tests.support.clubs import make_club, manage, told
from tests.support.diagrams import BLUE, RED
from tests.support.matches import Match


@pytest.fixture
def third():
    return User.objects.create(nick="Celina")


def roles_in(club):
    return dict(club.memberships.values_list("user__nick", "role"))


def join(client, club, **fields):
    return client.post(f"/clubs/{club.pk}/join/", fields)


class TestFounding:
    @pytest.mark.parametrize(
        ("fields", "kind", "admission"),
        [
            ({}, "club", "open"),
            ({"kind": "club", "entry_code": "sowa"}, "club", "code"),
            ({"kind": "club", "admission": "approval", "entry_code": "x"}, "club", "approval"),
            ({"kind": "class", "admission": "open"}, "class", "approval"),
        ],
    )
    def test_a_name_is_enough(self, client_of, member, fields, kind, admission):
        answer = client_of(member).post("/clubs/new/", {"name": " Kółko  <b>", **fields})
        club = Club.objects.get()
        assert answer.url == f"/clubs/{club.pk}/"
        assert (club.name, club.kind, club.admission) == ("Kółko <b>", kind, admission)
        assert bool(club.entry_code) == (admission == "code")
        assert roles_in(club) == {"Żaneta": "leader"}
        assert "Kółko &lt;b&gt;" in client_of(member).get(answer.url).text

    def test_a_form_that_is_sent_twice_founds_one(self, client_of, member):
        form = {"name": "Kółko", "form_id": "1"}
        assert len({client_of(member).post("/clubs/new/", form).url for _ in range(2)}) == 1

    def test_a_club_by_code_needs_one_and_keeps_what_was_typed(self, client_of, member):
        page = client_of(member).post("/clubs/new/", {"name": "Kółko", "admission": "code"}).text
        assert "Choose the code" in page
        assert 'value="Kółko"' in page

    def test_a_muted_member_neither_founds_nor_renames_nor_announces(self, client_of, member):
        club = make_club(member)
        User.objects.update(is_muted=True)
        client = client_of(member)
        assert client.post("/clubs/new/", {"name": "Spam"}).status_code == 403
        assert manage(client, club, "edit", name="Spam").status_code == 403
        assert client.post(f"/clubs/{club.pk}/announce/", {"text": "Spam"}).status_code == 403
        assert manage(client, club, "edit", name=club.name, admission="approval").status_code == 302

    def test_the_limits_on_a_day_and_on_a_person(self, member, other, monkeypatch):
        clubs = [leading.found(member, name="Kółko") for _ in range(10)]
        with pytest.raises(Refusal, match="the limit is 10"):
            leading.found(member, name="Kółko")
        monkeypatch.setattr(members, "MAX_CLUBS_A_MEMBER", 1)
        members.join(clubs[0].pk, other)
        with pytest.raises(Refusal, match="at most 1 clubs"):
            members.join(clubs[1].pk, other)

    def test_the_list_finds_clubs_without_accents_and_no_class(self, client, member):
        leading.found(member, name="Kółko łódzkie")
        leading.found(member, name="Klasa łódzka", kind="class")
        page = client.get("/clubs/?q=LODZ").text
        assert "Kółko łódzkie" in page
        assert "Klasa łódzka" not in page
        assert "Kółko łódzkie" not in client.get("/clubs/?q=krak").text


class TestJoining:
    def test_an_open_club_is_joined_and_left(self, client_of, member, other):
        club, client = make_club(member), client_of(other)
        assert [join(client, club).status_code for _ in range(2)] == [302, 302]
        assert roles_in(club)["Bartek"] == "member"
        assert club.name in client.get("/players/Bartek/").text
        client.post(f"/clubs/{club.pk}/leave/")
        assert "Bartek" not in roles_in(club)

    def test_a_code_is_read_in_any_case_and_cannot_be_guessed(
        self, client_of, member, other, third
    ):
        club = make_club(member, admission="code", entry_code="Sowa")
        assert "Sowa" not in client_of(other).get(club.get_absolute_url()).text
        guesser = client_of(third)
        assert {join(guesser, club, code=str(n)).status_code for n in range(20)} == {403}
        assert join(guesser, club, code="Sowa").status_code == 429
        assert join(client_of(other), club, code=" sOWA ").status_code == 302
        assert roles_in(club).keys() == {"Żaneta", "Bartek"}

    def test_a_request_is_answered(self, client_of, member, other, third):
        club = make_club(member, admission="approval")
        for asker in (other, third):
            join(client_of(asker), club)
        assert texts_for(other.pk, club.room) is None
        assert told(member) == ["Someone has asked to join Kółko."]
        manage(client_of(member), club, "admit", member=other.pk)
        manage(client_of(member), club, "dismiss", member=third.pk)
        assert roles_in(club) == {"Żaneta": "leader", "Bartek": "member"}
        assert told(member) == []
        assert told(other) == ["You are now a member of Kółko."]
        assert told(third) == ["Your request to join Kółko was declined."]

    def test_a_full_club_refuses(self, client_of, member, other, third, monkeypatch):
        monkeypatch.setattr(members, "MAX_MEMBERS", 2)
        assert "at most 2 members" in join(client_of(third), make_club(member, other)).text

    def test_a_removed_member_stays_out_until_let_back(self, client_of, member, other):
        club, client = make_club(member, other), client_of(other)
        post_line(other.pk, club.room, "hej")
        manage(client_of(member), club, "remove", member=other.pk)
        client.post(f"/clubs/{club.pk}/leave/")
        assert join(client, club).status_code == 403
        assert texts_for(other.pk, club.room) is None
        manage(client_of(member), club, "dismiss", member=other.pk)
        assert join(client, club).status_code == 302
        assert texts_for(other.pk, club.room) == ["hej"]


class TestLeaders:
    def test_a_new_leader_cannot_take_the_club(self, client_of, member, other):
        club = make_club(member, other)
        assert manage(client_of(other), club, "promote", member=other.pk).status_code == 403
        manage(client_of(member), club, "promote", member=other.pk)
        for action in ("demote", "remove"):
            assert manage(client_of(other), club, action, member=member.pk).status_code == 403
        manage(client_of(member), club, "demote", member=other.pk)
        assert roles_in(club) == {"Żaneta": "leader", "Bartek": "member"}

    def test_the_last_leader_stays(self, client_of, member, other):
        club, client = make_club(member, other), client_of(member)
        assert client.post(f"/clubs/{club.pk}/leave/").status_code == 409
        assert manage(client, club, "demote", member=member.pk).status_code == 409

    def test_a_club_passes_to_its_longest_standing_member(self, member, other, third):
        club = make_club(member, third, other)
        deletion.delete_account(member)
        assert roles_in(club) == {"Celina": "leader", "Bartek": "member"}
        assert told(third) == ["You are now a leader of Kółko."]

    def test_an_announcement_reaches_members_only_and_can_be_deleted(
        self, client, client_of, member, other
    ):
        club = make_club(member, other)
        for _ in range(2):
            form = {"text": "W środę <i>gramy", "form_id": "1"}
            client_of(member).post(f"/clubs/{club.pk}/announce/", form)
        assert client_of(other).get(club.get_absolute_url()).text.count("W środę &lt;i&gt;") == 1
        assert "W środę" not in client.get(club.get_absolute_url()).text
        assert (told(member), told(other)) == ([], ["Kółko has a new announcement."])
        manage(client_of(member), club, "announcement", announcement=club.announcements.get().pk)
        assert told(other) == []

    def test_a_leader_removes_a_line_of_their_own_chat_only(self, client_of, member, other):
        club = make_club(member, other)
        own, elsewhere = (post_line(other.pk, key, "spam") for key in (club.room, "lobby"))
        assert manage(client_of(member), club, "line", line=elsewhere.pk).status_code == 404
        manage(client_of(member), club, "line", line=own.pk)
        assert (texts_for(other.pk, club.room), texts_for(other.pk, "lobby")) == ([], ["spam"])

    def test_deleting_needs_the_password_and_leaves_the_members_games(
        self, client_of, member, other
    ):
        club = make_club(member, other)
        game = Match(member, other).play("aa bb").won_by(BLUE)
        post_line(other.pk, club.room, "hej")
        address, client = f"/clubs/{club.pk}/delete/", client_of(member)
        assert "not your password" in client.post(address, {"current": "wrong"}).text
        assert client.post(address, {"current": PASSWORD}).url == "/clubs/"
        assert Club.objects.count() == Chat.objects.count() == 0
        assert game.game.title == "Żaneta – Bartek"


def test_the_ranking_counts_public_games_between_members(client, member, other, third):
    club, stranger = make_club(member, other, third), User.objects.create(nick="Obcy")
    Match(member, other, is_rated=True).play("aa bb").won_by(RED)
    for _ in range(2):
        Match(member, other).play("aa bb").won_by(BLUE)
        Match(other, member, is_private=True).play("aa bb").won_by(BLUE)
        Match(other, stranger).play("aa bb").won_by(BLUE)

    def table(query):
        page = client.get(f"/clubs/{club.pk}/members/?{query}").context["page"]
        return [(place, row.user.nick, row.won, row.lost) for place, row, _name in page]

    assert table("") == [(1, "Bartek", 1, 2), (2, "Żaneta", 2, 1), (None, "Celina", 0, 0)]
    assert table("by=points") == [(1, "Żaneta", 2, 1), (2, "Bartek", 1, 2), (None, "Celina", 0, 0)]
    assert {place for place, *_ in table("variant=old-standard&page=x")} == {None}


def test_staff_take_a_club_down_and_restore_it(client, client_of, member, staff):
    club = make_club(member)
    page = f"/admin/accounts/club/{club.pk}/change/"
    client_of(staff).post(page, {"deed": "take-down"})
    assert client_of(member).get(club.get_absolute_url()).status_code == 404
    assert club.name not in client.get("/clubs/").text + client.get("/players/Żaneta/").text
    for kind in (Sanction.Kind.BAN, Sanction.Kind.UNBAN):
        moderation.sanction(staff, member, kind)
    closing.delete_long_closed()
    assert not Club.objects.open().exists()
    client_of(staff).post(page, {"deed": "restore"})
    assert client.get(club.get_absolute_url()).status_code == 200
    assert Sanction.objects.filter(details__startswith=club.name).count() == 2
