"""The server, which acknowledges a commit only after a whole search for lost events has run."""

import os
import threading

import django

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "kropki_site.settings"
    django.setup()
    from games.live.rooms import Rooms
    from games.play import submissions
    from kropki_site.cli import main

    submit_batch, catch_up = submissions.submit_batch, Rooms.catch_up
    committed, searched = threading.Event(), threading.Event()

    def submit_and_pause(batch):
        outcomes = submit_batch(batch)
        committed.set()
        assert searched.wait(15)
        return outcomes

    async def catch_up_and_tell(*arguments):
        began_after_commit = committed.is_set()
        await catch_up(*arguments)
        if began_after_commit:
            searched.set()

    submissions.submit_batch, Rooms.catch_up = submit_and_pause, catch_up_and_tell
    main()
