from games.live.rooms import TableSubscriber
from games.play.presence import Visitor
from kropki import Colour


def test_a_socket_that_is_logged_out_no_longer_holds_its_seat():
    socket = TableSubscriber()
    socket.user_id, socket.room, socket.colour, socket.nick = 7, "game", Colour.BLUE, "ola"
    assert socket.visitor == Visitor(7, "game", Colour.BLUE, "ola")
    socket.deauthenticate()
    assert socket.visitor == Visitor(None, "game", None, "ola")
