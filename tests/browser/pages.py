"""Tours that together show every kind of page, each with something on it and the widest nicks.

Each tour yields a name and the page, which is as narrow as a small phone.
"""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from players.models import Report
from tests.browser.studying import open_study, try_moves
from tests.support import backstage, users
from tests.support.api import Program
from tests.support.clients import PASSWORD, fresh_nick, play
from tests.support.studies import new_study
from tests.support.tournaments import made_by
from tests.support.waiting import eventually

NARROW = {"width": 340, "height": 800}
_LONG_WORD = "ha" * 60


def reading_pages(server, visit):
    visitor = visit(viewport=NARROW)
    yield from _opened(visitor, "/", "/rules/", "/learn/", "/learn/#play", "/privacy/")
    yield from _opened(visitor, "/puzzles/?practice=close", "/puzzles/?practice=missed")
    yield from _opened(visitor, "/no-such-page/", "/offline/", "/leaderboard/", "/api/docs")
    yield from _opened(visitor, "/dumps/", "/games/import/", "/computer/", "/games/?size=1")
    yield from _opened(visitor, "/studies/", "/studies/library/")


def account_pages(server, visit):
    player = visit(viewport=NARROW)
    entrances = ("login", "signup", "guest", "password/forgotten", "email/confirm/old")
    yield from _opened(player, *(f"/accounts/{name}/" for name in entrances))
    player.logged_in_as(_member(server))
    own = ("preferences", "privacy", "profile", "password", "email", "data", "bot")
    yield from _opened(player, *(f"/accounts/{name}/" for name in own))
    server.backstage(backstage.make_bot, player.nick)
    player.page.goto("/accounts/tokens/")
    player.fill(name=_LONG_WORD[:60], password=PASSWORD)
    player.press("Create the token")
    program = Program(server, player.page.input_value("#secret"))
    yield "new token", player.page
    with program.follow_news("?variants=territory&variants=old-standard").raw:
        eventually(lambda: player.nick in str(program.read("/bots")["bots"]))
        yield from _opened(player, "/bots/")


def game_pages(server, visit):
    blue, visitor = visit(viewport=NARROW).logged_in_as(_member(server)), visit(viewport=NARROW)
    red = _member(server)
    link = blue.person.invite(size="15x15", colour="blue", stakes="rated", clock="none")
    yield from _opened(blue, link)
    yield from _opened(visitor, link)
    game = red.post(link).headers["location"]
    blue.page.wait_for_url(f"**{game}")
    blues, reds = (each.sit_at(game.split("/")[2]) for each in (blue.person, red))
    play(blues, reds, ["gf", "gg", "fg", "kk", "hg", "kl"])
    expect(blue.dot("kl")).to_be_attached()
    blue.click("gg")
    reds.ask("chat", text="Powodzenia!")
    blue.expect_text("#chat", "Powodzenia!")
    yield "table", blue.page
    yield from _opened(visitor, game, f"{game}embed/", "/watch/")
    blue.page.evaluate("scrollTo(0, 0)")
    blue.move("gh")
    reds.wait_for(7)
    reds.do("offer", kind="count", position=reds.position)
    blue.expect_text("#prompt", "proposes a count")
    yield "count", blue.page
    blue.press("Accept")
    blue.expect_end("Blue wins by 1 dot", "Counted")
    yield "ended table", blue.page
    blues.close(), reds.close()
    yield from _opened(visitor, f"{game}embed/", "/games/gone/embed/", game)
    visitor.press("Share")
    expect(visitor.button("Close")).to_be_visible()
    yield "share", visitor.page
    visitor.press("Close")
    visitor.unfold("Play from here")
    visitor.press("With the computer")
    visitor.page.wait_for_url("**/computer/*")
    yield "play from here", visitor.page
    yield from _opened(blue, game, f"/games/?player={red.nick}", f"/players/{red.nick}/")
    yield from _opened(blue, "/games/", f"/players/{blue.nick}/", "/leaderboard/")
    yield from _opened(blue, "/studies/new/?variant=no-territory")


def lobby_pages(server, visit):
    player, other = visit(viewport=NARROW).logged_in_as(_member(server)), _member(server)
    others_page = other.connect("/ws/lobby/")
    others_page.ask("chat", text=f"Kto zagra? {_LONG_WORD}")
    other.invite(audience="player", opponent=player.nick)
    sent = player.person.invite(audience="player", opponent=other.nick)
    yield from _opened(player, sent, other.invite(), "/invitations/new/", "/players/?q=ww")
    player.in_lobby().expect_text("#chat", _LONG_WORD)
    yield "lobby", player.page
    player.press_on(player.page.locator(".players").get_by_role("link", name=other.nick))
    player.press("Follow")
    expect(player.button("Unfollow")).to_be_visible()
    yield "card", player.page
    other.post(f"/messages/{player.nick}/", text=f"{_LONG_WORD} {server.url}/rules/")
    player.person.post(f"/messages/{other.nick}/", text="Zaraz.")
    yield from _opened(player, "/messages/", f"/messages/{other.nick}/")
    player.in_lobby()
    others_page.close()
    player.press_on(player.page.locator("button[value=old-standard]"))
    expect(player.page.locator("[data-setting]")).to_be_visible()
    yield "waiting", player.page
    yield from _opened(player, "/about/")
    player.press("Stop waiting")
    expect(player.page.locator("#place")).to_be_hidden()
    correspondence = player.person.start_game(other, clock="days", size="9x9")
    other.post("/vacation/", days=2)
    yield from _opened(player, "/inbox/", "/inbox/settings/", "/games/mine/")
    player.open_table(correspondence)
    expect(player.page.locator(".notices a").last).to_be_visible()
    yield "table with a notice", player.page


def tournament_pages(server, visit):
    people = [_member(server) for _ in range(4)]
    organiser = visit(viewport=NARROW).logged_in_as(people[0])
    terms = {"name": _LONG_WORD[:60], "description": _LONG_WORD, "pace": "appointment"}
    groups = made_by(organiser.person, people, format="groups", **terms)
    knockout = made_by(organiser.person, people[:2], format="knockout", clock="days")
    yield from _opened(organiser, "/tournaments/new/", groups, f"{groups}manage/")
    organiser.person.post(f"{groups}start/")
    pair = eventually(lambda: server.backstage(backstage.pairing_addresses, organiser.nick))[0]
    organiser.person.post(f"{knockout}start/")
    yield from _opened(organiser, groups, pair, knockout, "/tournaments/")


def study_pages(server, visit):
    owner, reader = visit(viewport=NARROW).logged_in_as(_member(server)), visit(viewport=NARROW)
    editor = visit(viewport=NARROW).logged_in_as(_member(server))
    link = new_study(owner.person, f";B[aa]C[{_LONG_WORD}];W[bb];B[cc]", [editor.nick])
    texts = {"title": _LONG_WORD[:100], "description": _LONG_WORD}
    owner.person.post(f"{link}settings/", visibility="listed", **texts)
    chapter = f"{link}chapters/{link.split('/')[2]}/"
    yield from _opened(owner, *(f"{link}{name}/" for name in ("settings", "members")))
    yield from _opened(owner, f"{link}chapters/new/", chapter, "/studies/")
    open_study(owner, link)
    open_study(editor, link).expect_text("#presenter", "You are following")
    try_moves(editor, "dd")
    expect(owner.page.locator("#moves button")).to_have_count(4)
    owner.press("Remove from here")
    editor.expect_text("#lost-work", "Put it back")
    yield "lost work", editor.page
    owner.press("Previous move")
    owner.unfold("Exercise")
    owner.press("Make it an exercise from here")
    expect(owner.page.locator("#exercise-options")).to_be_visible()
    owner.page.click("#people summary")
    yield "presenter", owner.page
    open_study(reader, link).expect_text("#prompt", "Find the move for Red")
    yield "exercise", reader.page


def club_pages(server, visit):
    leader, pupil = visit(viewport=NARROW).logged_in_as(_member(server)), visit(viewport=NARROW)
    texts = {"name": _LONG_WORD[:50], "description": _LONG_WORD}
    club, school = (
        leader.person.post("/clubs/new/", kind=kind, **texts).headers["location"]
        for kind in ("club", "class")
    )
    _member(server).post(f"{club}join/")
    leader.person.post(f"{club}announce/", text=_LONG_WORD)
    yield from _opened(leader, "/clubs/", "/clubs/new/", club, f"{club}members/", f"{club}manage/")
    leader.page.goto(f"{school}pupils/")
    leader.fill(names=f"Ala {_LONG_WORD[:40]}\nOla Próbna")
    leader.submit()
    codes = leader.page.locator("code")
    expect(codes).to_have_count(4)
    yield "cards", leader.page
    yield from _opened(pupil, "/card/")
    pupil.fill(username=codes.nth(0).inner_text(), password=codes.nth(1).inner_text())
    pupil.submit()
    pupil.page.wait_for_url(f"**{school}")
    yield "a pupil's front page", pupil.page
    yield from _opened(leader, f"{school}pair/")
    for box in leader.page.locator("[name=pupils]").all():
        box.check()
    leader.submit()
    expect(leader.page.locator(".small-board svg")).to_be_visible()
    yield "boards", leader.page
    due_on = f"{datetime.now(UTC).date() + timedelta(7)}"
    leader.person.post(f"{school}homework/new/puzzles/", theme="edge", puzzles=1, due_on=due_on)
    yield from _opened(leader, school, f"{school}pupils/", f"{school}homework/")


def moderation_pages(server, visit):
    staff, accused = visit(viewport=NARROW).logged_in_as(_member(server)), _member(server).nick
    form = f"/players/{accused}/report/"
    yield from _opened(staff, form)
    staff.person.post(form, reason="other", note=f"Za dobrze gra. {_LONG_WORD}")
    server.backstage(backstage.make_staff, staff.nick)
    report = f"/admin/players/report/{server.backstage(_report_on, accused)}/change/"
    yield from _opened(staff, "/admin/", "/admin/players/report/", report)


TOURS = (
    reading_pages,
    account_pages,
    game_pages,
    lobby_pages,
    tournament_pages,
    study_pages,
    club_pages,
    moderation_pages,
)


def _report_on(nick):
    return Report.objects.get(accused__nick=nick).pk


def _member(server):
    return users.new_member(server, fresh_nick("W").rjust(20, "W"))


def _opened(player, *addresses):
    for address in addresses:
        player.page.goto(address)
        yield address, player.page
