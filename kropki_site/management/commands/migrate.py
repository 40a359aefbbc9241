from typing import Any

from django.core.management.commands import migrate

from kropki_site.upgrades.runner import upgrade

_OPTIONS = ("app_label", "fake", "fake_initial", "plan", "run_syncdb", "check_unapplied", "prune")


class Command(migrate.Command):
    help = "Upgrades the database, as `serve` does. With an app or an option, it is Django's own."

    def handle(self, *args: Any, **options: Any) -> None:
        if any(options[name] for name in _OPTIONS):
            super().handle(*args, **options)
            return
        upgrade()
        if options["verbosity"]:
            self.stdout.write("The database is up to date.")
