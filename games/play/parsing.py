from functools import partial

from games.play import commands
from realtime import messages

id_in = messages.id_in
parse_message = partial(messages.parse_message, commands.messages)
