"""The sockets of studies and reviews. They are no part of the public protocol."""

from studies.live import review_room, study_room

__all__ = ["review_room", "study_room"]
