"""What an edit of a study costs, as the study grows and as more people follow it."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median
from typing import Any
from uuid import uuid4

from playwright.sync_api import Page

from benchmarks.common import report, report_pairs, time_call
from benchmarks.page import new_page
from benchmarks.players import percentile, play_all, replays
from benchmarks.records import long_territory_games
from benchmarks.servers import run_on_each_database, scratch_server
from benchmarks.study_followers import Followers, following
from benchmarks.study_trees import Analysis
from kropki.notation import write_point

SIZE_TARGET, FOLLOWERS_TARGET, MOVE_TARGET = 2, 5, 4
LARGE, SMALL = 20_000, 100
EDITS, COLD_EDITS, CLICKS = 21, 7, 5
FOLLOWERS, EDITORS = 300, 2
LIVE_GAMES, MOVE_INTERVAL_SECONDS = 10, 0.25
ROUNDS, ROUND_SECONDS = 3, 2
_UNLIMITED = {f"KROPKI_RATE_STUDY_{name}": "100000 per minute" for name in ("EDITS", "MOVES")}

# A message that is posted in a frame's callback arrives once that frame has been painted.
_TIME_NEXT_CLICK = """(point) => {
  const until = (isTrue) => new Promise((resolve) => {
    const observer = new MutationObserver(() => isTrue() && resolve(observer.disconnect()));
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  }));
  const status = document.querySelector("#save-status");
  const dot = `#board .dot:not(.ghost, .pending)[data-point=${point}]`;
  let clicked;
  addEventListener("pointerdown", (event) => { clicked = event.timeStamp; }, { once: true });
  const seconds = () => (performance.now() - clicked) / 1000;
  window.timings = Promise.all([
    until(() => document.querySelector(dot)).then(painted).then(seconds),
    until(() => status.textContent.startsWith("Saving"))
      .then(() => until(() => status.textContent.startsWith("All edits")))
      .then(seconds),
  ]);
}"""
_TIMINGS = """() => Promise.race([
  timings, new Promise((_, reject) => setTimeout(reject, 10_000, "The move was not saved.")),
])"""


class Study:
    """A stored study, which one more move brings to the given size."""

    def __init__(self, server: Any, steps: int, editors: int = 1) -> None:
        from django.db import connection

        from accounts.models import User
        from studies import members, services
        from studies.models import Role
        from studies.rows import Content
        from tests.support import users

        self.analysis = Analysis(steps - 1)
        self.editors = [users.new_member(server) for _ in range(editors)]
        owner, *others = found = [User.objects.get(nick=each.nick) for each in self.editors]
        study = services.create(owner, "Analysis", Content.of(self.analysis.tree))
        for user in others:
            members.set_role(study, owner, user, Role.EDITOR)
        if connection.vendor == "postgresql":
            # As autovacuum does within a minute.
            connection.cursor().execute("ANALYZE")
        self.id, self.seq, self._user_ids = study.pk, 0, [user.pk for user in found]

    @property
    def socket_path(self) -> str:
        return f"/ws/studies/{self.id}/?after={self.seq}"

    def post(self, *operations: dict[str, Any], editor: int = 0) -> None:
        http = self.editors[editor].http
        batch = [{"id": uuid4().hex, "chapter": self.id, **each} for each in operations]
        answer = http.post(
            f"/studies/{self.id}/edits/",
            json={"user": self._user_ids[editor], "operations": batch},
            headers={"X-CSRFToken": http.cookies["csrftoken"]},
        )
        # Refusing an edit, or finding nothing to do, would be an easy way to meet the targets.
        outcomes = answer.raise_for_status().json()["outcomes"]
        if [each.get("has_changed") for each in outcomes] != [True] * len(batch):
            raise AssertionError(outcomes)
        self.seq = max(self.seq, outcomes[-1]["seq"])

    def seconds(self, operation: dict[str, Any]) -> float:
        return time_call(lambda: self.post(operation))

    def add_and_remove(self, node: int) -> tuple[float, float]:
        addition = self.analysis.addition(node)
        removal = {"type": "remove", "node": addition["steps"][0]["key"]}
        return self.seconds(addition), self.seconds(removal)

    def forget_checkpoints(self) -> None:
        from studies.models import Node

        Node.objects.filter(chapter=self.id, checkpoint__isnull=False).update(checkpoint=None)


def size(database: str) -> bool:
    """Times each post until its answer, and then clicks in a browser."""
    with scratch_server(**_UNLIMITED) as server:
        studies = Study(server, LARGE), Study(server, SMALL)
        print(f"The deepest lines have {[max(each.analysis.depths) for each in studies]} moves.")
        results = [_compare_edits(database, studies), _compare_clicks(database, server, studies)]
    return all(results)


def _compare_edits(database: str, studies: tuple[Study, Study]) -> bool:
    for study in studies:
        study.add_and_remove(0)
    pairs: defaultdict[str, list[list[float]]] = defaultdict(list)
    for number in range(EDITS):
        large, small = (_time_each_kind(study, number) for study in studies)
        for kind in large:
            pairs[kind].append([large[kind], small[kind]])
    sizes = f"{LARGE:,} steps against {SMALL}"
    results = [
        report_pairs(f"{database}: {kind}, in {sizes}", each, SIZE_TARGET)
        for kind, each in pairs.items()
    ]
    # It has no target, since a line is replayed only once after it is imported or corrected.
    cold = [[*map(_time_cold_move, studies)] for _ in range(COLD_EDITS)]
    in_large, in_small = (median(each) * 1e3 for each in zip(*cold, strict=True))
    print(
        f"{database}: the first move at the end of the deepest line, in {sizes}:"
        f" {median(a / b for a, b in cold):.3g}; {in_large:.2f} and {in_small:.2f} ms"
    )
    return all(results)


def _time_each_kind(study: Study, number: int) -> dict[str, float]:
    analysis = study.analysis
    anywhere, removal = study.add_and_remove(analysis.random_node())
    node = analysis.random_node()
    was, text = analysis.tree.steps[node].comment, f"Comment {number}"
    analysis.tree.amend(node, comment=text)
    comment = {"type": "comment", "node": str(node), "was": was, "text": text}
    return {
        "a move at a random node": anywhere,
        "a move at the end of the deepest line": study.add_and_remove(analysis.deepest)[0],
        "a comment": study.seconds(comment),
        "a mark": study.seconds(_marking(analysis.random_node())),
        "removing a leaf": removal,
    }


def _marking(node: int) -> dict[str, Any]:
    mark = {"point": "aa", "label": uuid4().hex[:4]}
    return {"type": "marks", "node": str(node), "add": [mark], "remove": []}


def _time_cold_move(study: Study) -> float:
    study.forget_checkpoints()
    return study.add_and_remove(study.analysis.deepest)[0]


def _compare_clicks(database: str, server: Any, studies: tuple[Study, Study]) -> bool:
    from tests.browser.player import Player

    large, small = studies
    with new_page() as page:
        browser = page.context.browser
        assert browser, "the page was opened by one"
        players = {}
        for study in studies:
            player = players[study] = Player(browser.new_page(), server)
            player.logged_in_as(study.editors[0]).page.goto(f"{server.url}/studies/{study.id}/")
            player.expect_text("#save-status", "All edits are saved.")
        depth, end = small.analysis.end, large.analysis.end
        places = (small, depth), (large, depth), (large, end)
        rounds = [
            [_time_click(players[study], study.analysis, node) for study, node in places]
            for _ in range(CLICKS)
        ]
    results = [
        report_pairs(
            f"{database}: from a click until {stage}, at move {places[place][1]}"
            f" of {LARGE:,} steps against move {depth} of {SMALL}",
            [(each[place][index], each[0][index]) for each in rounds],
            SIZE_TARGET,
        )
        for place in (1, 2)
        for index, stage in enumerate(["the dot is drawn", "it is saved"])
    ]
    return all(results)


def _time_click(player: Any, analysis: Analysis, node: int) -> list[float]:
    """Plays a move after a node of the main line, and removes it again."""
    page: Page = player.page
    known = {each.turn for each in analysis.tree.steps if each.parent == node}
    board = analysis.positions[node].board
    # Away from all dots, so that it offers no realm to choose.
    lonely = board.free & ~board.grid.around(board.dots.blue | board.dots.red)
    dots = set(board.grid.points(lonely)) - {getattr(turn, "dot", None) for turn in known}
    point = write_point(analysis.random.choice(sorted(dots)))
    page.locator(".slider").fill(str(node))
    page.locator("#board").scroll_into_view_if_needed()
    player.hover(point)
    # For the ruling on this position, and the presenter's going to it.
    page.wait_for_timeout(250)
    page.evaluate(_TIME_NEXT_CLICK, point)
    player.click(point)
    seconds: list[float] = page.evaluate(_TIMINGS)
    with page.expect_response(lambda answer: '"remove"' in (answer.request.post_data or "")):
        player.press_on(page.locator("#remove"))
    player.press("First position")
    return seconds


def followers(database: str) -> bool:
    """The rate limits are the site's own."""
    from tests.support import backstage

    with scratch_server() as server:
        cookies = [*backstage.log_ins(FOLLOWERS).values()]
        studies = Study(server, SMALL, EDITORS), Study(server, SMALL)
        results = [
            _compare_deliveries(database, server, studies, cookies),
            asyncio.run(_compare_moves(database, server, studies[0], cookies)),
        ]
    return all(results)


def _compare_deliveries(
    database: str, server: Any, studies: tuple[Study, Study], cookies: list[str]
) -> bool:
    def seconds(study: Study, crowd: Followers) -> tuple[float, float]:
        addition = study.analysis.addition(study.analysis.random_node())
        # A room rests after each refresh, and that wait would hide the difference.
        time.sleep(0.12)
        sent = time.perf_counter()
        study.post(addition)
        delivery = crowd.next_delivery()
        return delivery.first - sent, delivery.last - sent

    with (
        following(server.port, studies[0].socket_path, cookies) as many,
        following(server.port, studies[1].socket_path, cookies[:1]) as one,
    ):
        rounds = [(*seconds(studies[0], many), seconds(studies[1], one)[1]) for _ in range(EDITS)]
    print(f"The first of {FOLLOWERS} has it in {median(each[0] for each in rounds) * 1e3:.2f} ms.")
    measure = f"{database}: from a post to the last of {FOLLOWERS} followers, against one follower"
    return report_pairs(measure, [each[1:] for each in rounds], FOLLOWERS_TARGET)


async def _compare_moves(database: str, server: Any, study: Study, cookies: list[str]) -> bool:
    quiet: list[float] = []
    loaded: list[float] = []
    rates: list[float] = []
    async with replays(server, long_territory_games(), LIVE_GAMES) as games:
        for _ in range(ROUNDS):
            quiet += (await play_all(games, ROUND_SECONDS, MOVE_INTERVAL_SECONDS)).to_opponent
            with _busy(server, study, cookies, rates):
                loaded += (await play_all(games, ROUND_SECONDS, MOVE_INTERVAL_SECONDS)).to_opponent
            # The server is still closing the followers' sockets.
            await asyncio.sleep(0.5)
    details = (
        f"{median(loaded) * 1e3:.1f} and {median(quiet) * 1e3:.1f} ms; 95th percentile"
        f" {percentile(loaded, 0.95) * 1e3:.0f} and {percentile(quiet, 0.95) * 1e3:.0f} ms;"
        f" {median(rates):.0f} edits a second"
    )
    measure = (
        f"{database}: median move beside {EDITORS} editors and {FOLLOWERS} followers, against none"
    )
    return report(measure, median(loaded) / median(quiet), MOVE_TARGET, details)


@contextmanager
def _busy(server: Any, study: Study, cookies: list[str], rates: list[float]) -> Iterator[None]:
    """Has the study followed and edited for a round, and notes the edits that it took a second."""
    with following(server.port, study.socket_path, cookies) as crowd, ThreadPoolExecutor() as pool:
        # For the followers' arrival to be announced.
        time.sleep(1)
        began = time.perf_counter()
        editing = [pool.submit(_edit, study, editor, began) for editor in range(EDITORS)]
        yield
        count = sum(each.result() for each in editing)
        rates.append(count / (time.perf_counter() - began))
        for _ in range(count):
            crowd.next_delivery()


def _edit(study: Study, editor: int, began: float) -> int:
    """Adds moves at the allowed rate. As on a page, those that had to wait go together."""
    from accounts.rate_limits import limit_named
    from studies.limits import MAX_OPERATIONS

    limit, analysis, count = limit_named("study_edits"), study.analysis, 0
    interval = limit.get_expiry() / limit.amount
    while (elapsed := time.perf_counter() - began) < ROUND_SECONDS:
        due = min(int(elapsed / interval) + 1 - count, MAX_OPERATIONS)
        if due > 0:
            study.post(
                *(analysis.addition(analysis.random_node()) for _ in range(due)), editor=editor
            )
            count += due
        time.sleep(max(0, began + count * interval - time.perf_counter()))
    return count


if __name__ == "__main__":
    run_on_each_database(size, followers)
