from games.live.table_consumer import TableConsumer
from games.live.table_room import TableRoom
from kropki import Colour
from realtime.visitors import Visitor


def test_a_socket_that_is_logged_out_no_longer_holds_its_seat():
    socket = TableConsumer()
    socket.user_id, socket.room, socket.role, socket.nick = 7, TableRoom("g"), Colour.BLUE, "ola"
    assert socket.visitor == Visitor(7, "game-g", Colour.BLUE, "ola")
    socket.deauthenticate()
    assert socket.visitor == Visitor(None, "game-g", None, "ola")
