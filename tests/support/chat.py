from chat import services


def post_line(user_id, game_id, colour, chat):
    """The steps that a socket's chat line takes, in one thread."""
    if line := services.new_line(user_id, game_id, colour, chat):
        services.count_against_rate(line)
        services.store(line)
