"""Blue at a browser on a slow line, against a Red who is only a socket."""

from collections import Counter

from kropki import Options
from kropki.clock import TimeControl
from tests.support import staging, users
from tests.support.proxy import Proxy

DELAY_SECONDS = 0.1
TEN_MINUTES = TimeControl(600_000)
# Blue to move, and a dot on cd would surround cc.
OPENING = "cb cc bc gg dc gh"
# Commands stay in the tab's storage until the server has answered them.
ALL_ANSWERED = """[`${location.pathname.split("/")[2]}:blue`, `chat:${location.pathname}`]
  .every((key) => !(key in sessionStorage))"""
# A page forgets the press that led to it after three seconds, which a busy machine may take.
AS_IF_PAGES_OPENED_AT_ONCE = """
  if (location.protocol === "http:" && "last-press" in sessionStorage) {
    const press = JSON.parse(sessionStorage["last-press"]);
    sessionStorage["last-press"] = JSON.stringify({ ...press, at: Date.now() + 600000 });
  }
"""


def offer(colour, kind):
    return colour, {"type": "offer", "kind": kind}


class Scene:
    def __init__(self, server, visit, **options):
        self.server, self.proxy = server, Proxy(server)
        self.people = users.new_guest(server), users.new_guest(server)
        self._visit, self._options = visit, options
        self._red = None

    def open(self, moves="", *commands, variant="territory", control=TEN_MINUTES, **options):
        """Shows a new game, after the moves and then each (colour, command)."""
        self._leave()
        address = self.blue.page.url
        if address.startswith("http") and "/games/" not in address:
            # The lobby would go to the new game by itself.
            self.blue.page.goto("about:blank")
        terms = Options(variant, **{"width": 9, "height": 9} | options)
        nicks = (person.nick for person in self.people)
        self.game_id = self.server.backstage(
            staging.game_after, *nicks, terms, control, moves, commands
        )
        self.proxy.delay = 0
        self.blue.open_table(self.game_id)
        self.proxy.delay = DELAY_SECONDS
        self.reset_effects()
        return self.blue

    @property
    def red(self):
        self._red = self._red or self.people[1].sit_at(self.game_id)
        return self._red

    def reset_effects(self):
        self._known = Counter(self.server.backstage(staging.effects, self.game_id))

    def effects(self):
        """`stored_effects`, once the server has answered all that Blue has sent."""
        self.blue.page.wait_for_function(f"() => {ALL_ANSWERED}")
        return self.stored_effects()

    def stored_effects(self):
        """What the server has stored since `open`, sorted."""
        stored = Counter(self.server.backstage(staging.effects, self.game_id))
        return sorted((stored - self._known).elements())

    def _leave(self):
        if self._red:
            self._red.close()
        self._red = None

    def __enter__(self):
        self.proxy.__enter__()
        self.blue = self._visit(self.proxy.url, **self._options).logged_in_as(self.people[0])
        return self

    def __exit__(self, *error):
        self._leave()
        self.blue.close_tab()
        self.proxy.__exit__(*error)
