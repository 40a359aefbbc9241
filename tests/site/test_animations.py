from io import BytesIO
from random import Random
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageColor, ImageSequence

from games.history import animations, pictures
from games.history.animations import MAX_FRAMES, Animation
from games.history.canvas import Canvas
from games.history.drawing_style import INKS
from kropki import Options, Point, Variant
from kropki.colours import ByColour
from kropki.diagram import Diagram
from kropki.marks import Mark
from kropki.tree import Tree
from tests.support.diagrams import BLUE

BLUE_TAKES_ONE = "cb cc bc gg dc gh cd.cbdccdbccb"
NAMES = ByColour("Żaneta", "Дем’ян")


def frames_of(gif):
    return [frame.convert("RGB") for frame in ImageSequence.Iterator(Image.open(BytesIO(gif)))]


def scattered_game(moves):
    """Dots all over the board, so that each frame differs from the last in a large area."""
    tree = Tree.starting(Options(Variant.OLD_STANDARD, 39, 32), ByColour((), ()), BLUE)
    position, random = tree.opening, Random(1)
    for parent in range(moves):
        dot = random.choice([*position.board.grid.points(position.board.free)])
        move = position.judge_move(position.to_move, dot)
        position = position.after(move)
        tree.add(parent, move, position)
    return tree


@pytest.mark.parametrize(("query", "count"), [("", 8), ("?move=0", 8), ("?move=2&line=Baa", 4)])
def test_a_gif_plays_the_moves_that_lead_to_the_linked_position(client, match, query, count):
    response = client.get(f"/games/{match().play(BLUE_TAKES_ONE).id}.gif{query}")
    frames = frames_of(response.content)
    assert (response["Content-Type"], len(frames)) == ("image/gif", count)
    square = frames[0].width / 11
    place = 3.5 * square, frames[0].height - 8.5 * square
    assert min(frames[0].getpixel(place)) > 150
    assert {frame.getpixel(place) for frame in frames[1:]} == {ImageColor.getrgb(INKS[BLUE])}


def test_a_game_with_no_move_has_one_frame_and_a_bad_link_none(client, match):
    address = f"/games/{match().id}.gif"
    assert len(frames_of(client.get(address).content)) == 1
    assert client.get(f"{address}?move=1").status_code == 400


@pytest.mark.parametrize(("moves", "count"), [(MAX_FRAMES - 1, MAX_FRAMES), (500, 126), (501, 127)])
def test_a_long_game_keeps_to_the_limit_on_frames_and_under_a_megabyte(moves, count):
    gif = animations.gif(Animation.leading_to(scattered_game(moves), moves, NAMES))
    assert Image.open(BytesIO(gif)).n_frames == count <= MAX_FRAMES
    assert len(gif) < 1_000_000


def test_a_canvas_that_has_drawn_other_positions_draws_as_a_new_one_does():
    tree, used = scattered_game(500), Canvas(39, 32, (400, 400))
    for index in (10, 11, 499, 500, 3):
        diagram = Diagram.at(tree, index)
        assert used.picture(diagram) == Canvas(39, 32, (400, 400)).picture(diagram)


def test_an_arrow_is_drawn_from_its_tail_to_its_head():
    arrow = Mark(Point(1, 1), to=Point(4, 1))
    diagram = Diagram.from_text(8, 8, " ")._replace(marks=(arrow,))
    [path] = ElementTree.fromstring(pictures.svg(diagram, "Arrow")).findall("*[@class='marks']")
    assert path.get("d") == "M1.30,1.00 3.70,1.00M3.42,0.84 3.70,1.00 3.42,1.16"
    image = Image.open(BytesIO(pictures.png(diagram)))
    assert max(image.getpixel((400, 250))) < 50 < min(image.getpixel((600, 250)))
