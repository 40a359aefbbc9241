"""Every button of the table is pressed twice, in every state that can change what it does."""

import time
from collections import deque
from contextlib import nullcontext
from typing import NamedTuple

import pytest

from tests.browser.player import PHONE
from tests.browser.scene import ALL_ANSWERED, AS_IF_PAGES_OPENED_AT_ONCE, OPENING, offer
from tests.support import staging

TABS = 4
POLL_SECONDS = 0.2

# What the server may store for a button. Any other button must leave nothing there.
ASKS_FOR = {
    "Abort": ["aborted"],
    "Claim the win": ["absence"],
    "Give 15 s": ["gift"] * 3,
    "Yes, resign": ["resignation"],
    "Yes, STOP": ["stop"],
    "Send the offer": ["offer"],
    "Send the request": ["offer"],
    "Withdraw": ["withdrawal"],
    "Decline": ["decline"],
    "Confirm": ["move"],
    "Play the move": ["move"],
    "Rematch": ["rematch open"],
}


class State(NamedTuple):
    name: str
    variant: str = "territory"
    moves: str = OPENING
    commands: tuple = ()
    steps: tuple = ()
    """What Blue then does in the page: the points to pick, and the buttons to press."""
    asks_for: tuple = ()
    """Pairs that amend ASKS_FOR."""
    is_explored: bool = False
    """Whether each question that a button raises here is a state too."""
    has_steps_pressed: bool = False
    """Whether the buttons that step, zoom and nudge are pressed. They send nothing."""


def accepting(kind, variant, stored):
    return State(
        f"{kind} offered", variant, commands=(offer("red", kind),), asks_for=(("Accept", [stored]),)
    )


STATES = [
    State("new game", moves=""),
    State("own turn", is_explored=True, has_steps_pressed=True),
    State("rare actions", steps=("More",), is_explored=True),
    State("opponent's turn", "no-territory", f"{OPENING} cd", is_explored=True),
    State("old standard", "old-standard", is_explored=True),
    accepting("draw", "no-territory", "agreed-draw"),
    accepting("takeback", "territory", "takeback"),
    accepting("count", "territory", "count"),
    accepting("end", "old-standard", "agreed-end"),
    State("own offer", commands=(offer("blue", "draw"),)),
    State(
        "looking back",
        commands=(offer("red", "draw"),),
        steps=("Previous move",),
        has_steps_pressed=True,
    ),
    State(
        "dot to confirm", commands=(offer("red", "draw"),), steps=("ee",), has_steps_pressed=True
    ),
    State("drawing a ring", commands=(offer("red", "draw"),), steps=("cb", "dc")),
    State("realm chosen", steps=("cc",)),
    State("ring drawn", steps=("cb", "dc", "cd", "bc", "cb", "Resign", "Keep playing")),
    State("opponent stopped", "no-territory", commands=(("red", {"type": "stop"}),)),
    State("stopped", "no-territory", commands=(("blue", {"type": "stop"}),)),
    State("opponent gone"),
    State("chatting", asks_for=(("Send", ["chat"]),)),
    State("long chat"),
    State("ended"),
]

_WATCH = """
  const SELECTOR = "main :is(button, .button):not(dialog *)";
  const nameOf = (control) =>
    control.getAttribute("aria-label") || control.title || control.textContent.trim();
  const isUsable = (control) =>
    control.checkVisibility({ visibilityProperty: true }) && control.ariaDisabled !== "true";
  const all = () => [...document.querySelectorAll(SELECTOR)];
  const note = (name) => { sessionStorage.reached += `|${name}`; };
  document.addEventListener("click", ({ target }) => {
    const control = target.closest("a, button, input[type=checkbox], input[type=radio]");
    if (control) note(nameOf(control));
  });
  document.addEventListener("pointerdown", ({ target }) => {
    if (target.closest("#board")) note("board");
  });
  // Or the next press might be the second half of the one before, perhaps on the last page.
  const pressElsewhere = () => dispatchEvent(new PointerEvent("pointerdown", { clientX: -99 }));
  window.probe = {
    everyName: () => all().map(nameOf),
    usableNames: (hasSteps) => all()
      .filter((each) => isUsable(each) && (hasSteps || !each.closest("[data-repeats]")))
      .map(nameOf),
    isSettled: () => !document.querySelector("[data-settling]"),
    question: () => document.querySelector("#prompt h2")?.textContent,
    outcome: () => [sessionStorage.reached.split("|").slice(1), probe.question()],
    press: (name) => all().find((each) => nameOf(each) === name && each.offsetWidth).click(),
    unfold() {
      this.press("More");
      return !document.querySelector("#rare-actions").hidden;
    },
    reset() {
      document.querySelector("#share-dialog").close();
      for (let times = 0; times < 4; times++) this.press("Zoom out");
      this.press("Last position");
      document.querySelector("#rare-actions").hidden = true;
      document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
      scrollTo(0, 0);
      pressElsewhere();
    },
    async typeOutOfSight(text) {
      document.querySelector("#chat input").value = text;
      for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
    },
    aimAt(name) {
      const control = all().find((each) => nameOf(each) === name && isUsable(each));
      if (!control || document.querySelector(".offline")) return null;
      const placeAfterScroll = (block) => {
        control.scrollIntoView({ block });
        const { x, y, width, height } = control.getBoundingClientRect();
        // Left of the middle, which may be the gap between two buttons that take this one's place.
        return [x + width * 0.4, y + height / 2];
      };
      const scrolled = scrollY;
      let place = placeAfterScroll("nearest");
      const isCovered = !control.contains(document.elementFromPoint(...place));
      if (isCovered) place = placeAfterScroll("center");
      // A scroll may take a banner away, and so move the control.
      if (scrollY !== scrolled) return null;
      pressElsewhere();
      sessionStorage.reached = "";
      return [place, control.matches("a, form[action] *"), this.question()];
    },
  };
"""


class Tab:
    """Works through states. Its methods yield while they wait, so that other tabs can go on."""

    def __init__(self, scene, states, record):
        self.scene, self.blue, self.page = scene, scene.blue, scene.blue.page
        self.states, self.record, self.size = states, record, self.page.viewport_size
        scene.people[0].post("/accounts/preferences/", confirmation="always")
        self.page.add_init_script(_WATCH + AS_IF_PAGES_OPENED_AT_ONCE)

    def run(self):
        while self.states:
            state = self.states.popleft()
            yield from self.open(state)
            yield from self.take_steps(state)
            yield from self.until("probe.isSettled() && !/Waiting/.test(document.body.innerText)")
            self.record.seen.update(self.page.evaluate("probe.everyName()"))
            needs_new_game = False
            names = self.page.evaluate("has => probe.usableNames(has)", state.has_steps_pressed)
            for number, name in enumerate(names):
                if needs_new_game:
                    yield from self.open(state)
                if number:
                    yield from self.take_steps(state)
                needs_new_game = yield from self.press_twice(state, name)

    def open(self, state):
        scene = self.scene
        # In a low window the chat is out of sight on a desktop too, and so it gets its sign.
        self.page.set_viewport_size(
            self.size | ({"height": 560} if state.name == "chatting" else {})
        )
        scene.open(state.moves, *state.commands, variant=state.variant)
        if state.name == "opponent gone":
            scene.server.backstage(staging.mark_absent, scene.game_id, "red")
            yield from self.until("probe.usableNames().includes('Claim the win')")
        else:
            assert scene.red
        if state.name == "long chat":
            scene.server.backstage(staging.overfill_chat, scene.game_id)
            self.blue.open_table(scene.game_id)
            yield from self.until("probe.usableNames().includes('Earlier messages')")
            scene.reset_effects()
        if state.name == "ended":
            scene.red.do("resign")
            yield from self.until("probe.usableNames().includes('Rematch')")
            scene.reset_effects()

    def take_steps(self, state):
        yield from self.until("!document.querySelector('.offline')")
        self.page.evaluate("probe.reset()")
        for step in state.steps:
            if len(step) == 2:
                self.blue.press_at(self.blue.place_of(step))
            elif step == "More":
                yield from self.until("probe.unfold()")
            else:
                self.page.evaluate("name => probe.press(name)", step)
        if state.name == "chatting":
            self.page.evaluate("probe.typeOutOfSight('hello')")
            if self.page.locator("#unread").is_hidden():
                assert self.scene.red.ask("chat", text="hi")["type"] == "ack"
                self.scene.reset_effects()
            yield from self.until("probe.usableNames().includes('Go to the chat')")
        yield

    def press_twice(self, state, name):
        """Returns whether the game must be set up again."""
        place, leaves, asked = yield from self.until("name => probe.aimAt(name)", name)
        with self.page.expect_navigation() if leaves else nullcontext():
            first = self.blue.press_at(place)
            self.blue.press_at(place, at=first + 0.15, count=2)
        yield from self.until(ALL_ANSWERED)
        # Once more, for a slower finger, which comes down after the server's answer.
        self.blue.press_at(place, at=first + 0.45, count=2)
        names, question = yield from self.until(f"{ALL_ANSWERED} && probe.outcome()")
        reached, effects = set(names), self.scene.stored_effects()

        wanted = (ASKS_FOR | dict(state.asks_for)).get(name, [])
        if (reached, effects) != ({name}, wanted):
            self.record.faults.append((state.name, name, reached, effects))
        self.record.pressed.add(name)
        if effects or leaves:
            return True
        if state.is_explored and question != asked and question not in self.record.questions:
            self.record.questions.add(question)
            self.states.append(
                State(question, state.variant, state.moves, state.commands, (*state.steps, name))
            )
        return False

    def until(self, condition, argument=None):
        deadline = time.monotonic() + 90
        while not (value := self.page.evaluate(condition, argument)):
            assert time.monotonic() < deadline, (condition, argument)
            next_poll = time.monotonic() + POLL_SECONDS
            while time.monotonic() < next_poll:
                yield
        return value


class Record(NamedTuple):
    seen: set
    pressed: set
    questions: set
    faults: list


@pytest.mark.slow
@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_no_second_press_does_what_the_first_did_not_ask_for(scene, device):
    states, record = deque(STATES), Record(set(), set(), set(), [])
    tabs = [Tab(scene(**device), states, record).run() for _ in range(TABS)]
    while tabs:
        tabs = [tab for tab in tabs if next(tab, "done") is None]
        time.sleep(POLL_SECONDS / 10)
    assert not record.faults, "\n".join(map(str, record.faults))
    only_on_phones = set() if device else {"Close"}
    assert record.seen - record.pressed == only_on_phones, "no state shows these buttons"
    assert set(ASKS_FOR) <= record.pressed
