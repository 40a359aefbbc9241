"""Private messages, through their plain form."""

import io
import json
import re
import zipfile
from datetime import timedelta
from html import unescape
from urllib.parse import unquote

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Privacy, User
from chat import conversations, reading
from chat.models import Chat, Conversation, Line, conversation_key
from players.models import Report, Sanction
from players.services import deletion, moderation
from tests.support.chat import texts_for
from tests.support.clients import PASSWORD
from tests.support.friends import unread_counts


@pytest.fixture
def write(client_of, settings):
    settings.RATES = settings.RATES | {"chat": "1000 per hour"}
    return lambda author, to, text="hej": client_of(author).post(
        f"/messages/{to.nick}/", {"text": text}
    )


@pytest.fixture
def counts(client_of):
    return lambda user: unread_counts(client_of(user).get("/messages/").text)


def test_a_message_is_unread_until_its_conversation_is_opened(
    client_of, write, counts, member, other, staff
):
    for author, text in ((other, "raz"), (staff, "dwa"), (other, "trzy")):
        assert write(author, member, text).status_code == 302
    assert (counts(member), counts(other)) == ((3, [2, 1]), (0, []))
    assert "Bartek sent you a message." in client_of(member).get("/inbox/").text
    client_of(member).head("/messages/Bartek/")
    assert counts(member) == (3, [2, 1])
    page = client_of(member).get("/messages/bartek/").text
    assert re.findall("<bdi>(.*?)</bdi>", page) == ["raz", "trzy"]
    assert counts(member) == (1, [1])
    assert "Bartek sent you" not in client_of(member).get("/inbox/").text


@pytest.mark.parametrize("how", ["block", "ban", "deletion", "removal"])
def test_the_count_equals_the_list_whatever_takes_a_message_away(
    client_of, write, counts, member, other, staff, how
):
    write(other, member), write(staff, member)
    if how == "block":
        client_of(member).post("/players/Bartek/tie/", {"tie": "block"})
    elif how == "ban":
        moderation.sanction(staff, other, Sanction.Kind.BAN)
    elif how == "deletion":
        deletion.delete_account(other)
    else:
        moderation.remove_line(staff, other.chat_lines.get())
    assert counts(member) == (1, [1])
    assert [each.actor for each in member.notifications.unread()] == [staff]


def test_unblocking_brings_the_conversation_back(client_of, write, counts, member, other):
    write(other, member)
    for tie, status in (("block", 403), ("none", 302)):
        client_of(member).post("/players/Bartek/tie/", {"tie": tie})
        assert [write(*pair).status_code for pair in ((other, member), (member, other))] == [
            status
        ] * 2
    assert counts(member) == (2, [2])


def test_text_stays_text_and_links_can_be_pressed(client_of, write, member, other):
    link = "http://127.0.0.1:8000/games/Ab3/?move=12&line=Baa,Wbb.bbccbdacbb,Bstop&marks=TRcd"
    write(other, member, f'<b>Zobacz</b>:\r\n{link}. javascript:alert(1) http://a.org/"><img>')
    page = client_of(member).get("/messages/Bartek/").text
    [shown] = re.findall("<bdi>(.*?)</bdi>", page, re.DOTALL)
    assert shown.startswith("&lt;b&gt;Zobacz&lt;/b&gt;:\n<a ")
    hrefs = [unquote(unescape(each)) for each in re.findall('href="(.*?)"', shown)]
    assert (hrefs, "<img" in shown) == ([link, "http://a.org/"], False)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("ż" * 2001, "at most 2000 characters"),
        ("x" * 60_000, "at most 2000"),
        ("\u200b", "Write something"),
    ],
    ids=["just over", "far over", "blank"],
)
def test_a_refusal_keeps_the_typed_text(write, member, other, text, why):
    page = write(other, member, text)
    assert (page.status_code, why in page.text, f"{text}</textarea>" in page.text) == (
        409,
        True,
        True,
    )
    assert (Chat.objects.count(), Conversation.objects.count()) == (0, 0)
    assert write(other, member, "ż" * 1999 + "\r\n").status_code == 302


def test_a_form_that_is_sent_twice_writes_once(client_of, member, other):
    for client in (client_of(member), client_of(member)):
        assert client.post("/messages/Bartek/", {"text": "hej", "form_id": "a"}).status_code == 302
    assert Line.objects.count() == 1


def test_only_so_many_conversations_begin_in_a_day(write, member, other, staff, guest, monkeypatch):
    monkeypatch.setattr(conversations, "MAX_BEGUN_A_DAY", 1)
    write(member, other), write(staff, member)
    refused = write(member, guest, "długi list")
    assert (refused.status_code, "at most 1 conversations a day" in refused.text) == (429, True)
    assert "długi list</textarea>" in refused.text
    assert [write(member, each).status_code for each in (other, staff)] == [302, 302]
    Conversation.objects.update(begun_at=timezone.now() - timedelta(hours=25))
    assert write(member, guest).status_code == 302


def test_a_guest_can_only_answer_and_the_muted_cannot_even_that(write, member, guest):
    assert "Guests cannot begin" in write(guest, member).text
    write(member, guest)
    assert write(guest, member).status_code == 302
    User.objects.filter(pk=guest.pk).update(is_muted=True)
    assert "muted you" in write(guest, member).text


@pytest.mark.parametrize(
    ("who", "statuses"), [("members", [302, 302]), ("followed", [302, 403]), ("nobody", [403, 403])]
)
def test_a_member_chooses_who_may_write_but_can_always_be_answered(
    write, member, other, staff, who, statuses
):
    member.relationships.create(other=other, kind="follows")
    Privacy.objects.create(user=member, who_may_write=who)
    assert [write(each, member).status_code for each in (other, staff)] == statuses
    write(member, staff)
    assert write(staff, member).status_code == 302


def test_nobody_else_can_read_it(write, member, other, staff):
    write(member, other)
    key = conversation_key(member.pk, other.pk)
    assert [texts_for(each, key) for each in (other.pk, staff.pk, None)] == [["hej"], None, None]
    assert texts_for(member.pk, f"conversation-{other.pk}-{member.pk}") is None


def test_staff_see_only_what_a_report_quotes(client_of, write, member, other, staff):
    for author, to, text in (
        (other, member, "przedtem"),
        (other, member, "obelga"),
        (member, other, "potem"),
    ):
        write(author, to, text)
    line = Line.objects.get(text="obelga")
    for address in (f"/chat/{line.chat_id}/{line.pk}/report/", "/players/Bartek/report/"):
        client_of(member).post(address, {"reason": "abuse"})

    def seen_by_staff():
        pages = [f"players/report/{each.pk}" for each in Report.objects.order_by("pk")]
        pages += [f"accounts/user/{pk}" for pk in User.objects.values_list("pk", flat=True)]
        shown = "".join(client_of(staff).get(f"/admin/{page}/change/").text for page in pages)
        return set(re.findall("przedtem|obelga|potem", shown))

    assert seen_by_staff() == {"obelga"}
    deletion.delete_account(other)
    assert (seen_by_staff(), Line.objects.count(), Chat.objects.count()) == ({"obelga"}, 0, 0)


def test_the_download_has_both_sides(client_of, write, member, other):
    write(member, other, "raz"), write(other, member, "dwa")
    archive = zipfile.ZipFile(io.BytesIO(client_of(member).get("/accounts/data.zip").getvalue()))
    [conversation] = json.loads(archive.read("account.json"))["conversations"]
    said = [(each["author__nick"], each["text"]) for each in conversation["messages"]]
    assert (conversation["with"], said) == ("Bartek", [("Żaneta", "raz"), ("Bartek", "dwa")])


def test_a_guest_s_conversations_follow_them_into_their_account(
    client_of, write, counts, member, other, guest
):
    write(other, member, "raz"), write(other, guest, "dwa"), write(guest, other, "trzy")
    write(member, guest, "do siebie")
    client_of(guest).post("/accounts/login/", {"username": "Żaneta", "password": PASSWORD})
    assert texts_for(member.pk, conversation_key(member.pk, other.pk)) == ["raz", "dwa", "trzy"]
    assert (counts(member), counts(other), Chat.objects.count()) == ((2, [2]), (1, [1]), 1)


def test_an_unread_message_is_in_the_digest_without_its_text(write, mailed, member, other):
    write(member, other, "tajemnica")
    [letter] = mailed(timedelta(days=1))
    body = letter.get_content()
    assert ("Żaneta sent you a message." in body, "tajemnica" in body) == (True, False)


def test_a_conversation_and_the_list_come_in_pages(
    client_of, write, member, other, staff, guest, monkeypatch
):
    monkeypatch.setattr(reading, "PAGE_SIZE", 2)
    monkeypatch.setattr(conversations, "PAGE_SIZE", 2)
    for to, text in ((other, "a"), (other, "b"), (staff, "s"), (guest, "g"), (other, "c")):
        write(member, to, text)

    def pages(path):
        query = ""
        while query is not None:
            page = client_of(member).get(path + query).text
            yield "".join(re.findall("<bdi>(.*?)</bdi>", page))
            query = next(iter(re.findall(r'rel="next" href="(.*?)"', page)), None)

    assert ([*pages("/messages/")], [*pages("/messages/Bartek/")]) == (["cg", "s"], ["bc", "a"])


def test_the_list_makes_no_more_queries_for_more_conversations(
    client_of, write, member, other, staff
):
    client, numbers = client_of(member), []
    client.get("/")
    for author in (other, staff):
        write(author, member)
        with CaptureQueriesContext(connection) as queries:
            client.get("/messages/")
        numbers.append(len(queries))
    assert numbers[0] == numbers[1]
