"""The storm's games, with a study that several people edit and that follows one of them."""

import asyncio
import json
from collections import defaultdict
from contextlib import suppress
from hashlib import sha256
from itertools import count, cycle
from random import Random
from typing import NamedTuple

import httpx

from accounts.models import User
from games.models import Game
from kropki.notation import write_move
from kropki.position import Move
from kropki.tree_json import step_from_json
from studies import chapters, log, members, nodes, services
from studies.drafts import Draft
from studies.models import Role, Study
from studies.rows import ROOT_KEY, Content, Row, encoded, in_reading_order, text_of, tree_json_of
from tests.operating.storm import RESEND_AFTER_SECONDS, GamesStorm, Reconnecting
from tests.support import backstage
from tests.support.studies import content_of
from tests.support.waiting import eventually

EDITORS, WATCHERS = 3, 2
MIN_EDITS = 100
MAX_PAUSE_SECONDS = 0.8
_POINTS = [column + row for row in "abcdefghi" for column in "abcdefghi"]
# Long enough for checkpoints, which a correction has to clear.
_FIRST_LINE = "".join(f";{'BW'[at % 2]}[{point}]" for at, point in enumerate(_POINTS[:40]))
_CSRF_TOKEN = "x" * 32
_CONFLICTS = {
    *("position-gone", "step-changed", "comment-changed"),
    *("point-taken", "point-in-realm", "already-stopped", "game-over"),
}


class LostEdit(AssertionError):
    pass


class Replica:
    """A chapter's nodes, which change as `wire.TreePatch` says."""

    def __init__(self, rows):
        self.nodes, self.children = {}, defaultdict(list)
        self.apply(nodes.Patch(added=rows).as_json())

    def apply(self, patch):
        for key in patch["removed"]:
            self.children[self.nodes[key]["parent"]].remove(key)
            branch = [key]
            for each in branch:
                branch += self.children.pop(each, [])
                del self.nodes[each]
        for node in patch["nodes"]:
            if node["key"] not in self.nodes:
                self.children[node["parent"]].append(node["key"])
            self.nodes[node["key"]] = node
        self.children.update({key: list(order) for key, order in patch["orders"].items()})

    @property
    def orders(self):
        return {key: order for key, order in self.children.items() if order}

    @property
    def played(self):
        """The start of the main line, as far as the game has come."""
        line = [self.nodes[ROOT_KEY]]
        while (keys := self.children[line[-1]["key"]]) and self.nodes[keys[0]]["is_played"]:
            line.append(self.nodes[keys[0]])
        return line


class Follower(Reconnecting):
    """Has the study open, and knows of it only what its socket brings."""

    def __init__(self, storm, cookie, stored):
        super().__init__(storm, cookie)
        self.chapters = {pk: Replica(each.rows) for pk, each in stored.chapters.items()}
        self.edits, self.is_game_over = [], False

    @property
    def path(self):
        return f"/ws/studies/{self._storm.study}/?after={len(self.edits)}"

    async def talk(self):
        while True:
            message = json.loads(await self.socket.recv())
            kind = message.pop("type")
            if kind == "edit":
                assert message["seq"] == len(self.edits) + 1
                self.edits.append(message)
                if "patch" in message:
                    self.chapters[message["chapter"]].apply(message["patch"])
            elif kind == "study":
                self.is_game_over = not any(each["is_live"] for each in message["chapters"])
            elif kind == "outdated":
                raise LostEdit(f"the study cannot go on from edit {len(self.edits)}")
            elif kind == "refused":
                assert message["reason"] == "unavailable", message


class Editor(Follower):
    """Posts random operations as a page does: in order, and again until each is answered."""

    def __init__(self, storm, cookie, stored, user_id, number):
        super().__init__(storm, cookie, stored)
        self._user_id, self._random = user_id, Random(number)
        self._ids = (f"{number}-{each}" for each in count())
        self._workers = cycle(storm.workers[:: -1 if number % 2 else 1])

    async def edit(self):
        headers = {"Cookie": f"{self._cookie}; csrftoken={_CSRF_TOKEN}", "X-CSRFToken": _CSRF_TOKEN}
        options = {"headers": headers, "trust_env": False, "verify": False}
        async with httpx.AsyncClient(**options) as self._http:
            while not self._storm.are_games_over or len(self._storm.confirmed) < MIN_EDITS:
                await self._send([self._operation() for _ in range(self._random.randint(1, 3))])
                if not self._storm.are_games_over:
                    await asyncio.sleep(self._random.uniform(0, MAX_PAUSE_SECONDS))

    async def _send(self, batch):
        # A second tab sends the same operations, and may reach the other worker.
        tabs = 2 if self._random.random() < 0.3 else 1
        for seconds in count(RESEND_AFTER_SECONDS):
            answers = await asyncio.gather(*(self._post(batch, seconds) for _ in range(tabs)))
            for outcomes in answers:
                for operation, outcome in zip(batch, outcomes, strict=False):
                    self._storm.note(operation, outcome)
            if not (batch := batch[max(map(len, answers)) :]):
                return
            await asyncio.sleep(0.25)

    async def _post(self, batch, seconds):
        address = f"{next(self._workers).url}/studies/{self._storm.study}/edits/"
        body = {"user": self._user_id, "operations": batch}
        with suppress(httpx.TransportError):
            answer = await self._http.post(address, json=body, timeout=seconds)
            assert answer.status_code in (200, 503), answer.text
            if answer.is_success:
                return answer.json()["outcomes"]
        return []

    def _operation(self):
        makers = [self._add, self._add, self._comment, self._marks]
        if self._random.random() < 0.3:
            chapter, makers = self._storm.following, [*makers, self._foresee]
        else:
            chapter = self._storm.study
            makers += [self._add, self._remove, self._correct, self._reorder, self._accept]
        tree = self.chapters[chapter]
        while True:
            # Often one of the newest, so that the editors get in each other's way.
            keys = [*tree.nodes][self._random.choice([0, -4]) :]
            node = tree.nodes[self._random.choice(keys)]
            if fields := self._random.choice(makers)(tree, node):
                return {"id": next(self._ids), "chapter": chapter, **fields}

    def _add(self, tree, node):
        colour, steps, key = node["step"]["to_move"], [], node["key"]
        for index in range(self._random.randint(1, 2)):
            steps.append(_move(key, colour, self._point(tree, node), index - 1))
            colour, key = "red" if colour == "blue" else "blue", steps[-1]["key"]
        return {"type": "add", "node": node["key"], "steps": steps}

    def _foresee(self, tree, _):
        *before, last = tree.played
        turn = next(iter(self._storm.followed.turns[len(before) :]), None)
        if not isinstance(turn, Move):
            return None
        step = _move(last["key"], turn.colour.value, write_move(turn.dot, turn.own_rings))
        return {"type": "add", "node": last["key"], "steps": [step]}

    def _remove(self, tree, node):
        # The first line's keys are numbers. It stays, so that the tree keeps its depth.
        return not node["key"].isdigit() and {"type": "remove", "node": node["key"]}

    def _correct(self, tree, node):
        if "colour" not in node["step"]:
            return None
        step = _move("", node["step"]["colour"], self._point(tree, node)) | {"key": node["key"]}
        return {"type": "correct", "node": node["key"], "was": text_of(node["step"]), "step": step}

    def _reorder(self, tree, node):
        places = [{"node": node["key"], "index": self._random.randint(0, 1)}]
        return node["parent"] and {"type": "reorder", "places": places}

    def _comment(self, tree, node):
        was, text = node["step"].get("comment", ""), f"Żółw {self._random.random()}"
        return {"type": "comment", "node": node["key"], "was": was, "text": text}

    def _marks(self, tree, node):
        add = [{"point": self._random.choice(["aa", "bb", "cc"]), "label": next(self._ids)[-2:]}]
        remove = node["step"].get("marks", [])[1:]
        return {"type": "marks", "node": node["key"], "add": add, "remove": remove}

    def _accept(self, tree, node):
        return {"type": "accept", "node": node["key"], "is_right": not node["is_right"]}

    def _point(self, tree, node):
        """One that no move up to the node has taken, if there is any."""
        taken = set()
        while node:
            taken.add(node["step"].get("dot"))
            node = tree.nodes.get(node["parent"])
        # The games' boards may be as small as 7×7.
        is_small = tree is self.chapters[self._storm.following]
        points = [each for each in _POINTS if not is_small or max(each) <= "g"]
        return self._random.choice([each for each in points if each not in taken] or points)


def _move(parent_key, colour, move, parent=-1):
    """As on a page, the same move from the same node has the same key."""
    key = "k" + sha256(f"{parent_key} {colour} {move}".encode()).hexdigest()[:12]
    return {"key": key, "parent": parent, "colour": colour, "choice": {"move": move}}


class StudyStorm(GamesStorm):
    settings = {f"KROPKI_RATE_STUDY_{name}": "100000 per minute" for name in ("EDITS", "MOVES")}

    def prepare(self, games, control):
        super().prepare(games, control)
        for worker in self.workers:
            worker.may_log_errors = True
        stage, self.followed = self.workers[0], games[0]
        cookies = stage.backstage(backstage.log_ins, EDITORS)
        self.study, self.following, users = stage.backstage(_create, [*cookies], self.followed.id)
        stored = stage.backstage(_stored, self.study)
        self.editors = [
            Editor(self, cookie, stored, users[nick], number)
            for number, (nick, cookie) in enumerate(cookies.items())
        ]
        self.followers = [*self.editors, *(Follower(self, "", stored) for _ in range(WATCHERS))]
        self.confirmed, self.refused, self.are_games_over = {}, set(), False

    def note(self, operation, outcome):
        assert outcome["id"] == operation["id"]
        if outcome["type"] == "refused":
            assert outcome["reason"] in _CONFLICTS, (operation, outcome)
            self.refused.add(outcome["id"])
        elif self.confirmed.setdefault(outcome["id"], outcome["seq"]) != outcome["seq"]:
            raise LostEdit(f"{outcome} was confirmed as edit {self.confirmed[outcome['id']]} too")

    async def run(self, games, faults, moves, tables):
        async with asyncio.TaskGroup() as tasks:
            following = [tasks.create_task(each.play()) for each in self.followers]
            editing = [tasks.create_task(each.edit()) for each in self.editors]
            await super().run(games, faults, moves, tables)
            self.are_games_over = True
            await asyncio.gather(*editing)
            await asyncio.to_thread(self._wait_for_followers)
            for task in following:
                task.cancel()

    def _wait_for_followers(self):
        eventually(lambda: all(each.is_game_over for each in self.followers))
        self.workers[0].backstage(backstage.reconnect)
        self._stored = self.workers[0].backstage(_stored, self.study)
        eventually(lambda: all(len(each.edits) >= self._stored.seq for each in self.followers))

    def check(self):
        super().check()
        self._check_logs()
        self._check_edits()
        self._check_chapters()

    def _check_logs(self):
        """Django logs each 503, which is the right answer while the database is away."""
        expected = f"django.request: Service Unavailable: /studies/{self.study}/edits/"
        for worker in self.workers:
            logged = worker.log.read_text()
            errors = [line for line in logged.splitlines() if " ERROR " in line]
            assert all(line.endswith(expected) for line in errors), logged

    def _check_edits(self):
        stored, edits = self._stored, self.followers[0].edits
        # Only the latest are kept.
        assert len(stored.edits) >= min(stored.seq, log.KEPT_EDITS)
        assert edits[-len(stored.edits) :] == stored.edits
        numbered = sorted((each["id"], each["seq"]) for each in edits if each["id"])
        if numbered != sorted(self.confirmed.items()):
            raise LostEdit(f"either stored or confirmed: {set(numbered) ^ self.confirmed.items()}")
        assert not self.refused & self.confirmed.keys()
        assert all(follower.edits == edits for follower in self.followers)

    def _check_chapters(self):
        stored = self._stored
        for pk, chapter in stored.chapters.items():
            tree = Replica(chapter.rows)
            assert chapter.node_count == len(chapter.rows)
            size = sum(row.size for row in chapter.rows)
            assert chapter.size == len(encoded(chapter.heading)) + size
            for follower in self.followers:
                assert follower.chapters[pk].nodes == tree.nodes
                assert follower.chapters[pk].orders == tree.orders
        _check_rules(stored.chapters[self.study])
        tree = Replica(stored.chapters[self.following].rows)
        played = tree.played[1:]
        assert [step_from_json(each["step"]).turn for each in played] == self.followed.turns
        assert sum(each["is_played"] for each in tree.nodes.values()) == len(played)


def _check_rules(chapter):
    """An operation is judged with no lock held, so a race could store a step that is illegal."""
    ordered = in_reading_order(chapter.rows)
    assert len(ordered) == len(chapter.rows), "a node has lost its parent"
    draft = Draft.model_validate_json(json.dumps(tree_json_of(chapter.heading, ordered)))
    judged = Content.of(draft.replayed()[0]).nodes
    assert [json.loads(step) for *_, step, _ in judged] == [row.step for row in ordered]


class StoredChapter(NamedTuple):
    heading: dict
    node_count: int
    size: int
    rows: list


class StoredStudy(NamedTuple):
    seq: int
    edits: list
    chapters: dict


def _create(nicks, game_id):
    owner, *others = users = [User.objects.get(nick=nick) for nick in nicks]
    study = services.create(owner, "Burza", content_of(_FIRST_LINE))
    for editor in others:
        members.set_role(study, owner, editor, Role.EDITOR)
    chapter = chapters.add_game(study, owner, Game.objects.with_players().get(pk=game_id), None)
    return study.pk, chapter.pk, {user.nick: user.pk for user in users}


def _stored(study_id):
    study, found = Study.objects.get(pk=study_id), {}
    for chapter in study.chapters.all():
        # Not `nodes.all_of`, which would leave out a node that has lost its parent.
        rows = [*map(Row._make, chapter.nodes.order_by("rank").values_list(*Row._fields))]
        found[chapter.pk] = StoredChapter(chapter.heading, chapter.node_count, chapter.size, rows)
    return StoredStudy(study.seq, log.load(study_id, 0, study.seq), found)
