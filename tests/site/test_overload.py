import httpx
from asgiref.sync import async_to_sync
from django.db import connections

from accounts.models import User
from kropki_site import handler
from runtime.bulkhead import Bulkhead
from runtime.pacer import Pacer
from runtime.page_slots import Ticket


def test_a_script_of_another_origin_can_read_that_the_site_is_overloaded(monkeypatch):
    full = Bulkhead("pages", slots=4, max_per_client=1, max_requests=0)
    monkeypatch.setattr(handler, "PAGES", full)
    transport = httpx.ASGITransport(handler.PageHandler(pacer=None))
    client = httpx.AsyncClient(transport=transport, base_url="http://testserver")
    call, origin = async_to_sync(client.request), {"Origin": "https://elsewhere.example"}

    asking = {"Access-Control-Request-Method": "GET"}
    preflight = call("OPTIONS", "/api/games", headers=origin | asking)
    assert preflight.status_code == 200
    assert "authorization" in preflight.headers["Access-Control-Allow-Headers"].lower()

    answer = call("GET", "/api/games", headers=origin)
    assert (answer.status_code, answer.json()["reason"]) == (503, "overloaded")
    assert answer.headers["Retry-After"] == "5"
    assert answer.headers["Access-Control-Allow-Origin"] == "*"
    assert answer.headers["Access-Control-Expose-Headers"] == "Retry-After"


def test_a_page_yields_to_moves_before_each_query_outside_a_transaction(monkeypatch):
    steps, connection = [], connections["default"]
    pacer = Pacer(has_move_in_hand=lambda: bool(steps.append("yield")))
    monkeypatch.setattr(connection, "close", lambda: None)

    def view():
        steps.append(User.objects.count())
        connection.in_atomic_block = True
        steps.append(User.objects.count())

    async def request():
        with Ticket("school", handler.PAGES, pacer) as ticket:
            await ticket.run(view)

    # The test's own transaction, which must be back before it is rolled back.
    with monkeypatch.context() as patch:
        patch.setattr(connection, "in_atomic_block", False)
        async_to_sync(request)()
    assert steps == ["yield", "yield", 0, 0]
