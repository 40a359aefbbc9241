"""The server, with a long pause between each commit and its acknowledgement."""

import os
import time

import django

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "kropki_site.settings"
    django.setup()
    from games.services import play
    from kropki_site.cli import main

    submit_together = play.submit_together

    def submit_and_pause(batch):
        outcomes = submit_together(batch)
        time.sleep(2.5)
        return outcomes

    play.submit_together = submit_and_pause
    main()
