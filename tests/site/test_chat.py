import pytest

from chat import access, reading
from chat.access import Audience
from chat.models import Chat, Line
from games.play.presence import room_of
from kropki import Colour
from runtime.errors import Refusal
from tests.support.chat import post_line, texts_for


def test_only_members_read_write_and_report_in_a_closed_chat(monkeypatch, match):
    member, outsider = (seat.user_id for seat in match().game.sides)
    monkeypatch.setitem(access._rules, "club", lambda _: Audience({member: ""}, is_open=False))
    line = post_line(member, "club-1", "hej")
    users = (member, outsider)
    assert [texts_for(pk, "club-1") for pk in (*users, None)] == [["hej"], None, None]
    assert [reading.line_to_report("club-1", line.pk, pk) for pk in users] == [line, None]
    assert reading.line_to_report("lobby", line.pk, member) is None
    for user_id, key in ((outsider, "club-1"), (member, "unknown-1"), (member, "game-none")):
        with pytest.raises(Refusal, match="nothing at this address"):
            post_line(user_id, key, "hej")


def test_a_game_s_chat_is_deleted_with_it(match):
    game = match().game
    player = game.sides.of(Colour.BLUE).user_id
    for key in (room_of(game.pk), "lobby"):
        post_line(player, key, key)
    game.delete()
    assert (Chat.objects.get().key, Line.objects.get().text) == ("lobby", "lobby")
