"""The server, with a long pause between each commit and its acknowledgement."""

import os
import time

import django

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "kropki_site.settings"
    django.setup()
    from games.play import submissions
    from kropki_site.cli import main

    submit_batch = submissions.submit_batch

    def submit_and_pause(batch):
        outcomes = submit_batch(batch)
        time.sleep(2.5)
        return outcomes

    submissions.submit_batch = submit_and_pause
    main()
