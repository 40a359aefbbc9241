import asyncio

from realtime.consumer import BaseConsumer


def test_a_socket_with_many_messages_waiting_does_not_hold_up_another():
    answered = []

    async def serve(name):
        waiting = asyncio.Queue()
        for _ in range(3):
            waiting.put_nowait({"type": "websocket.receive", "text": '{"type": "ping"}'})
        waiting.put_nowait({"type": "websocket.disconnect"})

        async def send(message):
            answered.append(name)

        await BaseConsumer()({}, waiting.get, send)

    async def serve_both():
        await asyncio.gather(serve("a"), serve("b"))

    asyncio.run(serve_both())
    assert "".join(answered) == "ababab"
