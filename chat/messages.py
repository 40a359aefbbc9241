"""What a client may send to a chat."""

from typing import ClassVar, Literal

from pydantic import Field

from realtime.messages import MAX_MESSAGE_BYTES, Request


class PostLine(Request):
    type: Literal["chat"] = "chat"
    text: str = Field(max_length=MAX_MESSAGE_BYTES)
    """A line is far shorter, and the chat says so in its own words."""


class ShowEarlier(Request):
    type: Literal["chat-earlier"] = "chat-earlier"
    needs_play_scope: ClassVar[bool] = False


class MarkRead(Request):
    type: Literal["chat-read"] = "chat-read"
    line: int = Field(ge=0, lt=2**53)
