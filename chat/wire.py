"""What a socket says of its chat."""

from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from chat import messages

ChatRequest = messages.PostLine | messages.ShowEarlier | messages.MarkRead


class ChatLine(TypedDict):
    id: int
    nick: str
    bot: bool
    colour: str | None
    text: str
    at: int
    html: NotRequired[Annotated[str, Field(description="A private message, with its links.")]]


class ChatUpdate(TypedDict):
    type: Literal["chat"]
    key: str
    lines: list[ChatLine]
    gone: list[int]
    more: Annotated[bool, Field(description="Whether there are earlier lines to ask for.")]
    read: Annotated[int | None, Field(description="A member's read marker: a line's id, or 0.")]
