"""Clocks that are told the time. Every value is in whole milliseconds."""

from __future__ import annotations

from typing import NamedTuple

from kropki.colours import ByColour, Colour

TIME_AFTER_STOP_MS = 240_000
DAY_MS = 24 * 60 * 60 * 1000


class TimeControl(NamedTuple):
    main: int
    increment: int = 0
    """Time added after each move."""
    delay: int = 0
    """Free time for each move, which does not accumulate."""
    days: int = 0
    """Set in a correspondence game, where every move has the whole of `main` afresh."""

    @classmethod
    def correspondence(cls, days: int) -> TimeControl:
        return cls(days * DAY_MS, days=days)


class Clock(NamedTuple):
    left: ByColour[int | None]
    """Each player's time when their clock last stopped, or None for a player without a clock."""
    running: Colour | None = None
    starts_at: int = 0
    """When the running player's time begins to fall: the start of the turn, plus any delay."""

    @classmethod
    def set_for(cls, control: TimeControl | None) -> Clock:
        """Returns a stopped clock with the main time for both, or no time without a control."""
        main = control.main if control else None
        return cls(ByColour(main, main))

    @property
    def deadline(self) -> int | None:
        """The last moment at which the running player may move."""
        left = self.left.of(self.running) if self.running else None
        return None if left is None else self.starts_at + left

    def halted(self, now: int) -> Clock:
        """Returns the clock stopped at `now`, with the running player's time charged."""
        left = self.left.of(self.running) if self.running else None
        if self.running is None or left is None:
            return Clock(self.left)
        spent = max(0, now - self.starts_at)
        return Clock(self.left.having(self.running, max(0, left - spent)))

    def pressed(self, mover: Colour, control: TimeControl | None, now: int, lag: int = 0) -> Clock:
        """Returns the clock after a move that arrived at `now`, with `lag` not charged."""
        left = self.halted(now - lag).left
        if control is None:
            return self
        if (own := left.of(mover)) is not None:
            left = left.having(mover, control.main if control.days else own + control.increment)
        return Clock(left, mover.opponent, now + control.delay)

    def after_stop(self, stopper: Colour, now: int, time_ms: int = TIME_AFTER_STOP_MS) -> Clock:
        """Returns the clock after STOP, when the opponent has `time_ms` for all their dots (N3)."""
        left = self.halted(now).left.having(stopper.opponent, time_ms)
        return Clock(left, stopper.opponent, now)

    def given(self, colour: Colour, extra_ms: int) -> Clock:
        """Returns the clock with time added for a player, unless they have no clock."""
        left = self.left.of(colour)
        return (
            self if left is None else self._replace(left=self.left.having(colour, left + extra_ms))
        )

    def postponed(self, delay_ms: int) -> Clock:
        """Returns the clock with the running player's turn starting that much later."""
        return self._replace(starts_at=self.starts_at + delay_ms) if self.running else self

    def paused(self, now: int, until: int) -> Clock:
        """Returns the clock with what the running player has left `now` kept for them `until`."""
        return Clock(self.halted(now).left, self.running, until)
