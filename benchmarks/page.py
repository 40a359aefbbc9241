"""The table's weight on a first visit, and what drawing a late move costs beside an early one."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import CDPSession, Page, sync_playwright

from benchmarks.common import real_records, report, report_pairs, scratch_site
from benchmarks.records import commands_of
from benchmarks.servers import running_server
from tests.support.chromium import installed_chromium
from tests.support.clients import Person

EARLY_MOVE, LATE_MOVE = 10, 500
FRAMES = 60
REPEATS = 9

# One step a frame, to and fro, through the same code that draws a move from the socket.
_STEP_BACK_AND_FORTH = """async ([move, frames]) => {
  const press = (step) => document.querySelector(`[data-step=${step}]`).click();
  const frame = () => new Promise(requestAnimationFrame);
  const shown = () => parseInt(document.querySelector(".move-number").textContent);
  while (shown() !== move) press(shown() < move ? "forward" : "back");
  for (let done = 0; done < frames; done++) {
    await frame();
    press(done % 2 ? "forward" : "back");
  }
  await frame();
}"""


@contextmanager
def new_page(**options: Any) -> Iterator[Page]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed_chromium()).new_page(**options)


def response_sizes(page: Page, link: str) -> list[int]:
    """Opens a link, and returns the bytes that each request received, with its headers."""
    session, sizes = page.context.new_cdp_session(page), list[int]()
    session.send("Network.enable")
    session.on("Network.loadingFinished", lambda done: sizes.append(done["encodedDataLength"]))
    page.goto(link, wait_until="networkidle")
    return sizes


def main(server: Any, page: Page) -> bool:
    link, player = _long_game(server)
    is_light = True
    for name, reader in (
        ("a player", player),
        ("a member who watches", Person.member(server)),
        ("a visitor", Person(server)),
    ):
        browser = page.context.browser
        assert browser, "the page was opened by one"
        with browser.new_context() as context:
            context.add_cookies(
                [
                    {"name": key, "value": value, "url": server.url}
                    for key, value in reader.http.cookies.items()
                ]
            )
            sizes = response_sizes(context.new_page(), link)
        measure = f"First load of the table at move {LATE_MOVE + 1} for {name}, in KB"
        is_light &= report(
            measure, sum(sizes) / 1000, 100, f"{len(sizes)} requests, with their headers"
        )

    page.goto(link, wait_until="networkidle")
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    pairs = [
        [_seconds_per_frame(page, session, move) for move in (LATE_MOVE, EARLY_MOVE)]
        for _ in range(REPEATS)
    ]
    measure = f"Drawing move {LATE_MOVE} against move {EARLY_MOVE} on 39x32"
    return report_pairs(measure, pairs, 2) and is_light


def _seconds_per_frame(page: Page, session: CDPSession, move: int) -> float:
    """Of script, style, layout and paint."""

    def busy_seconds() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

    page.evaluate(_STEP_BACK_AND_FORTH, [move, 2])
    page.wait_for_timeout(600)
    before = busy_seconds()
    page.evaluate(_STEP_BACK_AND_FORTH, [move, FRAMES])
    return (busy_seconds() - before) / FRAMES


def _long_game(server: Any) -> tuple[str, Any]:
    """Returns its address, and one of its players."""
    from tests.support import backstage

    record = next(
        each
        for each in real_records().values()
        if each.opening.options.width == 39 and len(each.moves) > LATE_MOVE
    )
    players = Person.guest(server), Person.guest(server)
    nicks = (player.nick for player in players)
    game_id = server.backstage(backstage.start, *nicks, record.opening.options, None, record.set_up)
    sockets = dict(
        zip(("blue", "red"), (player.sit_at(game_id) for player in players), strict=True)
    )
    for position, (colour, move) in enumerate(commands_of(record)[: LATE_MOVE + 1]):
        sockets[colour].do("move", position=position, move=move)
    return f"{server.url}/games/{game_id}/", players[0]


if __name__ == "__main__":
    with scratch_site(), running_server() as running, new_page() as opened:
        sys.exit(0 if main(running, opened) else 1)
