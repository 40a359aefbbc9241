from chat import reading, services
from chat.messages import PostLine
from runtime import ids


def post_line(user_id, key, text):
    """The steps that a socket's chat line takes, in one thread."""
    line = services.new_line(user_id, key, PostLine(id=ids.new_id(), text=text))
    services.count_against_rate(line)
    services.store(line)
    return line


def texts_for(user_id, key):
    """What a user sees of a chat, or None if they may not read it."""
    page = reading.pages_for(key, [user_id]).get(user_id)
    return page and [line["text"] for line in page.lines]
