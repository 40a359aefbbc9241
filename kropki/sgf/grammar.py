"""From text to trees of nodes. Nothing here recurses, so nesting can be as deep as a game."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from kropki.sentences import Sentence, gettext_noop
from kropki.sgf.errors import CUT_SHORT, BadRecord, BytePlace, Place, excerpt

MAX_NODES = 20_000
MAX_VALUES = 10 * MAX_NODES

_TREE_START = re.compile(r"\(\s*+;[\s;]*+[A-Za-z]++\s*+\[")
_CUT_TREE_START = re.compile(r"\(\s*+;\s*+[A-Z]*+\s*+\Z|(?<=\))\s*+\(\s*+\Z")
ROOT_START = re.compile(
    r"""\(\s*+;\s*+
        (?: (?![BW]\s*+\[) [A-Z]++ \s*+ (?:\[[^\[\]]*+\]\s*+)++ )*?
        (?:FF|GM|SZ|CA|AP)\s*+\[""",
    re.VERBOSE,
)
"""A first node that has a property of a whole game. No "[" in its values keeps a search linear."""
_SWALLOWED_START = re.compile(r"\(\s*+;\s*+[A-Z]++\s*+\[[^\[\]]*+\Z")
_STRAY_MOVE = re.compile(r";\s*+[BW]\s*+\[")
_TOKEN = re.compile(
    r"""\s*+(?:
        (?P<mark>[();])
      | (?P<name>[a-z]*+[A-Z][A-Za-z\r\n]*+)(?=\s*+\[)
      | \[(?P<value>(?:[^\\\]]++|\\.)*+)\]
    )""",
    re.VERBOSE | re.DOTALL,
)
_UNFINISHED = re.compile(r"[A-Za-z\s]*+\Z|\[")
_ESCAPE = re.compile(r"\\(?:\n|(.))", re.DOTALL)
_NOT_A_CAPITAL = re.compile("[^A-Z]")


@dataclass(eq=False, repr=False, slots=True)
class Node:
    place: Place | BytePlace
    properties: dict[str, list[str]] = field(default_factory=dict)
    children: list[Node] = field(default_factory=list)

    def value(self, name: str) -> str:
        """A property's first value on one line, or nothing if the node lacks the property."""
        return " ".join(self.properties.get(name, [""])[0].split())

    def main_line(self) -> Iterator[Node]:
        """This node, then the first branch at every fork."""
        node = self
        yield node
        while node.children:
            node = node.children[0]
            yield node

    def walk(self) -> Iterator[Node]:
        """This node and all below it, each before its children."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.children

    def without(self, name: str) -> Node:
        """A copy of the tree from this node on, in which no node has the property."""
        root = replace(self)
        for node in root.walk():
            node.properties = {key: each for key, each in node.properties.items() if key != name}
            # The walk goes on through these copies.
            node.children = [replace(child) for child in node.children]
        return root


def normalise_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


class Parsed(NamedTuple):
    tree: Node | BadRecord
    end: int
    """The offset after the game's last parenthesis, or of its fault."""
    next_start: int
    """The offset of the next game, or else the text's length."""


def parse(text: str, origin: tuple[int, int] = (1, 1)) -> Iterator[Parsed]:
    """Each game's root, or why that game cannot be read. Text between games is passed over."""
    start = _TREE_START.search(text)
    if not start:
        cause = Sentence(gettext_noop("This is not an SGF record: no game begins in it."))
        yield Parsed(BadRecord(cause), 0, len(text))
    while start:
        parser, cut = _TreeParser(text, start.start(), origin), None
        tree: Node | BadRecord
        try:
            tree = parser.read()
            start = _next_tree(text, parser.offset, origin)
            cut = None if start else _CUT_TREE_START.search(text, parser.offset)
        except BadRecord as error:
            tree, start = error, ROOT_START.search(text, max(parser.offset, parser.start + 1))
        following = start or cut
        yield Parsed(tree, parser.offset, following.start() if following else len(text))
        if cut:
            cut_short = BadRecord(CUT_SHORT, Place(text, cut.start(), origin))
            yield Parsed(cut_short, len(text), len(text))


def count_trees(text: str, limit: int) -> int:
    """Counts the games in a text, good and bad, up to one past the limit."""
    return sum(1 for _ in islice(parse(text), limit + 1))


def _next_tree(text: str, offset: int, origin: tuple[int, int]) -> re.Match[str] | None:
    start = _TREE_START.search(text, offset)
    stray = _STRAY_MOVE.search(text, offset, start.end() if start else len(text))
    # Passing over it would quietly drop the rest of a game that has one ")" too many.
    # After words, it is only talk about the game.
    if stray and text[offset : stray.start()].rstrip("(); \t\r\n")[-1:] in ("", "]"):
        cause = Sentence(gettext_noop("This move stands after the game's last parenthesis."))
        raise BadRecord(cause, Place(text, stray.start(), origin))
    return start


class _TreeParser:
    def __init__(self, text: str, start: int, origin: tuple[int, int]) -> None:
        self.start = self.offset = start
        self._text, self._origin = text, origin
        self._above_root = Node(Place(text, start, origin))
        self._node = self._above_root
        self._forks: list[Node] = []
        self._in_node = False
        self._values: list[str] | None = None
        self._node_count = self._value_count = 0

    def read(self) -> Node:
        while self._forks or self.offset == self.start:
            token = _TOKEN.match(self._text, self.offset)
            if token and token["mark"]:
                self._mark(token["mark"], token.start("mark"))
            elif token and token["name"] and self._in_node:
                self._name(token["name"])
            elif token and token["value"] is not None and self._values is not None:
                self._check_is_closed(token)
                self._values.append(self._value(token["value"]))
            else:
                raise self._unexpected()
            self.offset = token.end()
        return self._above_root.children[0]

    def _mark(self, mark: str, offset: int) -> None:
        self._in_node, self._values = mark == ";", None
        if mark == ";":
            self._add_node(offset)
        elif mark == ")":
            self._node = self._forks.pop()
        elif len(self._forks) > MAX_NODES:
            raise self._too_large()
        elif self._forks and ROOT_START.match(self._text, offset):
            raise BadRecord(CUT_SHORT, Place(self._text, offset, self._origin))
        else:
            self._count_value()
            self._forks.append(self._node)

    def _add_node(self, offset: int) -> None:
        self._node_count += 1
        if self._node_count > MAX_NODES:
            raise self._too_large()
        self._node.children.append(Node(Place(self._text, offset, self._origin)))
        self._node = self._node.children[-1]

    def _name(self, name: str) -> None:
        # Old programs pad names with small letters, and a mail program may wrap inside one.
        self._values = self._node.properties.setdefault(_NOT_A_CAPITAL.sub("", name), [])

    def _check_is_closed(self, token: re.Match[str]) -> None:
        """Refuses a value that was cut short, and so runs on into the next game."""
        start = _SWALLOWED_START.search(self._text, *token.span("value"))
        if start and ROOT_START.match(self._text, start.start()):
            self.offset = start.start()
            raise BadRecord(CUT_SHORT, Place(self._text, self.offset, self._origin))

    def _value(self, text: str) -> str:
        self._count_value()
        text = normalise_newlines(text)
        return _ESCAPE.sub(r"\1", text) if "\\" in text else text

    def _count_value(self) -> None:
        self._value_count += 1
        if self._value_count > MAX_VALUES:
            raise self._too_large()

    def _too_large(self) -> BadRecord:
        cause = Sentence(
            gettext_noop("A game may have at most %(nodes)d nodes and %(values)d values."),
            nodes=MAX_NODES,
            values=MAX_VALUES,
        )
        return BadRecord(cause, Place(self._text, self.offset, self._origin))

    def _unexpected(self) -> BadRecord:
        ahead = self._text[self.offset : self.offset + 4096]
        offset = self.offset + len(ahead) - len(ahead.lstrip())
        place = Place(self._text, offset, self._origin)
        if _UNFINISHED.match(self._text, offset) and not _TOKEN.match(self._text, offset):
            # Nothing after this is closed, so to look for more games would only read it again.
            self.offset = len(self._text)
            return BadRecord(CUT_SHORT, place)
        cause = Sentence(
            gettext_noop('"%(text)s" is not SGF. Inside a comment, "]" needs a backslash first.'),
            text=excerpt(self._text[offset : offset + 20]),
        )
        return BadRecord(cause, place)
