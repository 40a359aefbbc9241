"""The server with one fault put in: it acknowledges a move, and commits it a little later."""

import asyncio
import os

import django

from kropki_site.cli import main

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kropki_site.settings")
django.setup()

from games.live.table_consumer import TableConsumer  # noqa: E402
from games.play import commands  # noqa: E402

_submit = TableConsumer._submit


async def _acknowledge_early(self, colour, command, arrived):
    if isinstance(command, commands.Move):
        await self.send_json({"type": "ack", "id": command.id, "seq": self.seq + 1})
        await asyncio.sleep(0.2)
    return await _submit(self, colour, command, arrived)


TableConsumer._submit = _acknowledge_early
if __name__ == "__main__":
    main()
