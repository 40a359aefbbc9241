"""A tour of every kind of page, each with something on it."""

from playwright.sync_api import expect

from tests.browser.player import play
from tests.support import backstage, users
from tests.support.api import Program
from tests.support.clients import PASSWORD, fresh_nick
from tests.support.tournaments import made_by
from tests.support.waiting import eventually

_LONG_WORD = "ha" * 60
_FOR_ANYONE = (
    *(
        "/",
        "/rules/",
        "/learn/",
        "/learn/#play",
        "/puzzles/?practice=close",
        "/puzzles/?practice=missed",
        "/privacy/",
        "/no-such-page/",
        "/offline/",
        "/leaderboard/",
        "/api/docs",
        "/dumps/",
    ),
    *("/accounts/login/", "/accounts/signup/", "/accounts/guest/", "/accounts/password/forgotten/"),
    *(
        "/games/import/",
        "/computer/",
        "/games/?size=1",
        "/studies/",
        "/accounts/email/confirm/old/",
    ),
)
_FOR_A_MEMBER = (
    *("/", "/games/", "/invitations/new/", "/players/?q=ww", "/studies/new/?variant=no-territory"),
    *(f"/accounts/{name}/" for name in ("preferences", "profile", "password", "email", "data")),
)


def every_page(server, visit):
    visitor, blue, red = visit(), _member(visit()), _member(visit())
    yield from _opened(visitor, _FOR_ANYONE)
    link = blue.invite(size="15x15", colour="blue", stakes="rated", clock="none")
    yield "own invitation", blue.page
    yield from _opened(visitor, [link])
    red.accept(link)
    play(blue, red, "gf gg fg kk hg kl")
    blue.click("gg")
    red.send_chat("Powodzenia!")
    blue.expect_text("#chat", "Powodzenia!")
    yield "table", blue.page
    yield from _opened(visitor, [blue.page.url, "/watch/"])
    blue.page.set_viewport_size({"width": 1280, "height": 800})
    blue.page.evaluate("scrollTo(0, 0)")
    blue.move("gh")
    blue.press("Propose a count")
    blue.press("Send the offer")
    red.expect_text("#prompt", "proposes a count")
    yield "count", red.page
    red.press("Accept")
    blue.expect_end("Blue wins by 1 dot", "Counted")
    yield "ended table", blue.page
    game = blue.page.url
    red.invite(audience="player", opponent=blue.nick)
    yield "invitation to a player", red.page
    open_link = red.invite()
    red.page.goto("/")
    red.send_chat(f"Kto zagra? {_LONG_WORD}")
    profile = f"/players/{red.nick}/"
    yield from _opened(red, ["/"])
    yield from _opened(visitor, [game])
    visitor.press("With the computer")
    visitor.page.wait_for_url("**/computer/*")
    yield "play from here", visitor.page
    pages = [game, open_link, f"/games/?player={red.nick}", f"/players/{blue.nick}/"]
    yield from _opened(blue, [*pages, *_FOR_A_MEMBER, profile, f"{profile}report/"])
    blue.fill(reason="other", note=f"Za dobrze gra. {_LONG_WORD}")
    blue.press("Send the report")
    blue.page.locator("[value=old-standard]").click()
    expect(blue.page.locator("[data-setting]")).to_be_visible()
    yield "waiting", blue.page
    yield from _opened(blue, ["/about/"])
    blue.press("Stop waiting")
    expect(blue.page.locator("#place")).to_be_hidden()
    slow = blue.person.start_game(red.person, clock="days", size="9x9")
    red.person.post("/vacation/", days=2)
    yield from _opened(blue, ["/inbox/", "/inbox/settings/", "/games/mine/"])
    blue.open_table(slow)
    red.person.invite(opponent=blue.nick)
    expect(blue.page.locator(".notices a").last).to_be_visible()
    yield "table with a notice", blue.page
    yield from _tournament_pages(server, blue, red)
    yield from _bot_pages(server, _member(visitor))
    server.backstage(backstage.make_staff, blue.nick)
    yield from _opened(
        blue, ["/admin/", "/admin/players/report/", "/admin/players/report/1/change/"]
    )


def _tournament_pages(server, organiser, opponent):
    people = [organiser.person, opponent.person, *(users.new_member(server) for _ in range(2))]
    terms = {"name": _LONG_WORD[:60], "description": _LONG_WORD, "pace": "appointment"}
    groups = made_by(organiser.person, people, format="groups", **terms)
    knockout = made_by(organiser.person, people[:2], format="knockout", clock="days")
    yield from _opened(organiser, ["/tournaments/new/", groups, f"{groups}manage/"])
    for url in (groups, knockout):
        organiser.person.post(f"{url}start/")
    pair = server.backstage(backstage.pairing_addresses, organiser.nick)[0]
    yield from _opened(organiser, [groups, pair, knockout, "/tournaments/"])


def _bot_pages(server, owner):
    yield from _opened(owner, ["/accounts/bot/"])
    server.backstage(backstage.make_bot, owner.nick)
    owner.page.goto("/accounts/tokens/")
    owner.fill(name=_LONG_WORD[:60], password=PASSWORD)
    owner.press("Make the token")
    program = Program(server, owner.page.input_value("#secret"))
    yield "new token", owner.page
    with program.follow_news("?variants=territory&variants=old-standard").raw:
        eventually(lambda: program.read("/bots")["bots"])
        yield from _opened(owner, ["/bots/"])


def _member(player):
    """With as wide a nick as there can be."""
    return player.as_member(fresh_nick("W").rjust(20, "W"))


def _opened(player, addresses):
    for address in addresses:
        player.page.goto(address)
        yield address, player.page
