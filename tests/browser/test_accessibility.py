"""Every page, in both themes and at a phone's width."""

from io import BytesIO
from itertools import product

import pytest
from PIL import Image, ImageChops, ImageStat

from tests.browser.pages import every_page
from tests.browser.player import PHONE, play
from tests.support.server import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
_VIOLATIONS = """async () => {
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  // Preloading would copy imported style sheets into the page, against its security policy.
  const { violations } = await axe.run({ runOnly, preload: false, resultTypes: ["violations"] });
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""
_OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core: install Node.js, then run npm ci")
def test_no_page_has_a_violation_or_is_wider_than_a_phone(server, visit):
    faults = {}
    for name, page in every_page(server, visit):
        page.evaluate(AXE.read_text())
        for theme, width in product(("light", "dark"), (1280, PHONE["viewport"]["width"])):
            page.emulate_media(color_scheme=theme)
            page.evaluate("document.getAnimations().forEach((each) => each.finish())")
            page.set_viewport_size({"width": width, "height": 800})
            found = page.evaluate(_VIOLATIONS) + ["too wide"] * (page.evaluate(_OVERFLOW) > 0)
            if found:
                faults[name, theme, width] = found
    assert not faults, "\n".join(f"{page}: {found}" for page, found in faults.items())


def test_a_busy_board_can_be_read_in_greyscale(table):
    blue, red = table(variant="old-standard")
    play(blue, red, "cb cc bc gg dc gh cd ff fg fh aa eg")
    blue.hover("ia")
    blue.page.wait_for_timeout(600)
    grey = Image.open(BytesIO(blue.page.screenshot())).convert("L")
    square = blue.place_of("ba")[0] - blue.place_of("aa")[0]

    def patch(point, right=0.0, down=0.0, reach=0.03):
        x, y = blue.place_of(point)
        x, y, half = x + right * square, y + down * square, round(reach * square)
        return grey.crop((round(x) - half, round(y) - half, round(x) + half, round(y) + half))

    def shade(*place):
        return ImageStat.Stat(patch(*place)).mean[0]

    def slant(point):
        """Positive if the hatching changes less along / than along \\."""
        inside = patch(point, 0.3, 0.3, reach=0.09).resize((40, 40))
        changes = (
            ImageChops.difference(inside, ImageChops.offset(inside, way, 3)) for way in (3, -3)
        )
        falling, rising = (ImageStat.Stat(each.crop((4, 4, 36, 36))).mean[0] for each in changes)
        return falling - rising

    assert shade("aa") < 110 < 230 < shade("gh"), "Blue's dots are solid and Red's hollow"
    assert slant("cc") > 2 and slant("fg") < -2, "the two realms are hatched opposite ways"  # noqa: PT018
    assert shade("eg", -0.31, 0.31) < 150 < shade("gh", 0.31, 0.31), "the last move is circled"
    bars = [blue.page.locator(f"#seat-{side}").bounding_box() for side in ("blue", "red")]
    to_move, waiting = (grey.getpixel((bar["x"] + 2, bar["y"] + 10)) for bar in bars)
    assert to_move < 110 < 230 < waiting, "a bar marks the side to move"
