"""The tutorial's lessons. Each is played as Blue, and judged by the rules engine."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from kropki import Variant
from learning import lesson_checks


class Lesson(NamedTuple):
    key: str
    title: StrOrPromise
    task: StrOrPromise
    moral: StrOrPromise
    diagram: str
    """x is Blue and o is Red."""
    solution: tuple[str, ...]
    """What "Show me" plays: one right line, as a link to a position writes it."""
    check: Callable[[lesson_checks.Attempt], lesson_checks.Verdict]
    variant: Variant = Variant.OLD_STANDARD
    prelude: tuple[str, ...] = ()
    """Played before the lesson begins, to make its realms."""
    hint: StrOrPromise = ""
    """Follows a failure, where the board alone may not explain it."""
    shows_count: bool = False


LESSONS = (
    Lesson(
        "dots",
        _("Dots"),
        _("You play Blue. Place a dot anywhere that two lines cross."),
        _("That is a move. The players take turns, and a dot stays where it is put."),
        """
        . . . . . . .
        . . . . . . .
        . . x o . . .
        . . o x . . .
        . . . . . . .
        . . . . . . .
        """,
        ("Bec",),
        lesson_checks.any_dot,
    ),
    Lesson(
        "capture",
        _("Your first capture"),
        _("Your dots join up, down, sideways and diagonally. Close the ring round the red dot."),
        _("A closed ring is a realm. Each enemy dot inside scores one. The higher score wins."),
        """
        . . . . . . .
        . . . x . . .
        . . x o x . .
        . . . . . . .
        . o . . . o .
        . . . . . . .
        """,
        ("Bdd",),
        partial(lesson_checks.capture, dots=1),
    ),
    Lesson(
        "more",
        _("Several at once"),
        _("A ring may be of any size, and one dot may close two. Take all three red dots."),
        _("Look for the points that two of your chains share."),
        """
        . . . . . . .
        . x x . x . .
        x o o . o x .
        . x x . x . .
        . . . . . . .
        . . . . . . .
        """,
        ("Bdc",),
        partial(lesson_checks.capture, dots=3),
    ),
    Lesson(
        "edge",
        _("The edge"),
        _("Red needs one more dot to surround yours. Lead your chain to the edge."),
        _("Nothing can go round the edge. Dots joined to it by rows and columns are safe."),
        """
        . . . . . . .
        . . o x o . .
        . . o x o . .
        . . . o . . .
        . . . . . . .
        . . . . . . .
        """,
        ("Bda",),
        lesson_checks.reach_edge,
    ),
    Lesson(
        "recapture",
        _("Taking it back"),
        _("Red has captured one of your dots. Surround the whole realm."),
        _("You score Red's four dots, and your own dot no longer counts for Red."),
        """
        . . . x . . .
        . . x o x . .
        . x o x o x .
        . . x . . . .
        . . . x . . .
        . . . . . . .
        """,
        ("Bed",),
        partial(lesson_checks.capture, dots=4),
        prelude=("Wdd",),
    ),
    Lesson(
        "pools",
        _("Pools"),
        _("A ring with no enemy dot in it stays open, and is called a pool. Complete yours."),
        _("Red stepped in, and was caught at once. Keep out of your opponent's pools."),
        """
        . . . . . . .
        . . x x . . o
        . x . . x . o
        . . x . . . .
        . . . . o . .
        . o o . . . .
        """,
        ("Bdd", "Wcc"),
        lesson_checks.make_trap,
    ),
    Lesson(
        "pointing",
        _("Choosing a realm"),
        _("On territory rules nothing closes by itself. Pick the red dot, then fill the gap."),
        _("Picking an enemy dot gives the tightest ring. Unpicked, it stays in your pool."),
        """
        . . . . . . .
        . . x x . . .
        . x o . x . .
        . . x . . . .
        . . . . . . .
        . . . . . . .
        """,
        ("Bdd.cbdbecddcdbccb",),
        partial(lesson_checks.capture, dots=1),
        variant=Variant.TERRITORY,
        hint=_("Pick the red dot before you place yours."),
    ),
    Lesson(
        "drawing",
        _("Drawing a ring"),
        _(
            "You can also draw a ring. Pick a blue dot, then each next one, through the gap and"
            " back to the first. Then place your dot in the gap."
        ),
        _("A drawn ring may be wider than the tightest one, and one move may close several."),
        """
        . . . . . . .
        . . . x . . .
        . . x o x . .
        . . x o . . .
        . . . x . . .
        . . . . . . .
        """,
        ("Bed.dbeceddecdccdb",),
        lesson_checks.capture_by_drawing,
        variant=Variant.TERRITORY,
        hint=_("This time draw the ring yourself, beginning at a blue dot."),
    ),
    Lesson(
        "count",
        _("The count"),
        _("A territory game ends with a count, in which pools score too. Seal your large pool."),
        _(
            "Two free points in a pool are worth one dot, because whoever runs out of other moves"
            " must play there. When nothing is left to fight for, propose a count."
        ),
        """
        . x x x . . .
        x . . . x o .
        x . . . . o .
        x . . . x o .
        . x x x o . o
        . . o o . o .
        """,
        ("Bec",),
        lesson_checks.make_pool,
        variant=Variant.TERRITORY,
        shows_count=True,
    ),
    Lesson(
        "stop",
        _("STOP"),
        _(
            "Without territory, the leader ends the game with STOP, but loses every dot that could"
            " be cut off from the edge. Join your realm to the edge, then press STOP."
        ),
        _("You lost nothing. Red now has four minutes for last tries, and then the score decides."),
        """
        . . . . . . .
        . . x x x . .
        . . x o x . .
        . . x . x o .
        . . o . o . .
        . . . . . . .
        """,
        ("Bda", "Wgf", "Bstop"),
        lesson_checks.stop_without_loss,
        variant=Variant.NO_TERRITORY,
        prelude=("Bdd", "Wde"),
        hint=_("Before STOP, rows and columns must join each of your dots to the edge."),
    ),
)
