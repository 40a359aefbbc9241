from playwright.sync_api import expect

# A first answer may have to wait for the search to be compiled.
PATIENCE = {"timeout": 240_000}
_FREE_POINTS = """([width, height]) => {
  const board = document.querySelector("#board");
  const dots = [...board.querySelectorAll(".dot:not(.ghost)")];
  const taken = new Set(dots.map((dot) => dot.dataset.point));
  const realms = [...board.querySelectorAll(".realm")];
  const letters = "abcdefghi";
  return [...letters.slice(0, height)].flatMap((row, y) =>
    [...letters.slice(0, width)]
      .filter((_, x) => !realms.some((realm) => realm.isPointInFill(new DOMPoint(x, y))))
      .map((column) => column + row)
      .filter((point) => !taken.has(point)));
}"""


def test_a_game_against_the_computer_is_played_to_its_count(visit):
    guest = visit()
    guest.page.goto("/")
    guest.follow("More options")
    guest.fill(level="3", size="7", colour="blue", start="empty")
    guest.press("Start the game")
    proposal = guest.page.locator("#prompt", has_text="Red proposes a count")
    # Solid rows from the edge inwards cannot be captured, so there is soon nothing to fight for.
    while not proposal.is_visible():
        guest.move(guest.page.evaluate(_FREE_POINTS, [7, 7])[0])
        expect(guest.page.locator("#status h2")).to_have_text("Your turn", **PATIENCE)
        guest.page.wait_for_timeout(200)
    guest.press("Accept")
    guest.expect_text("#status", "Counted by agreement")


def test_suggestions_and_a_review_find_a_capture_that_was_missed(visit):
    walls = "AB[cb][db][eb][bc][fc][cd][ed]AW[cc][dc][ec][de][df][dg][dh][di]"
    reader = visit().importing(f"(;GM[40]SZ[9]RU[Holes=1]{walls};B[ia];W[dd];B[ib];W[aa])")
    reader.press("Review")
    mistake = reader.page.get_by_role("button", name="Move 1: Blue lost about")
    expect(mistake).to_be_visible(**PATIENCE)
    expect(reader.page.locator("#graph .mistake.blue").first).to_be_visible()
    mistake.click()
    expect(reader.on_board(".idea", "dd")).to_have_text("!")

    reader.press("First position")
    reader.press("Suggest a move")
    reader.page.get_by_role("button", name="1. column 4, row 4").click()
    expect(reader.dot("dd")).to_be_attached()
