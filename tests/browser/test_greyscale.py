from io import BytesIO

from PIL import Image, ImageChops, ImageStat


def test_the_colour_blind_look_can_be_read_in_greyscale(scene):
    table = scene()
    blue = table.blue
    blue.page.goto("/accounts/preferences/")
    blue.press("Colour-blind")
    blue.press("Save")
    blue.expect_text(".flash", "Saved.")
    table.open("cb cc bc gg dc gh cd ff fg fh aa eg", variant="old-standard")
    blue.expect_turn()
    blue.hover("ia")
    grey = Image.open(BytesIO(blue.page.screenshot(animations="disabled"))).convert("L")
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

    assert shade("aa") < 110 < 230 < shade("gh"), "Blue's dots are solid and Hollow for Red"
    assert slant("cc") > 2 and slant("fg") < -2, "the two realms are hatched opposite ways"  # noqa: PT018
    assert shade("eg", -0.31, 0.31) < 150 < shade("gh", 0.31, 0.31), "the last move is circled"
    bars = [blue.page.locator(f"#seat-{side}").bounding_box() for side in ("blue", "red")]
    to_move, waiting = (grey.getpixel((bar["x"] + 2, bar["y"] + 10)) for bar in bars)
    assert to_move < 110 < 230 < waiting, "a bar marks the side to move"
