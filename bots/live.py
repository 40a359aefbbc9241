"""An account's socket, in whose address a bot may state the invitations that it accepts."""

from bots.online import Publisher
from bots.terms import AcceptedTerms
from games.live.news import NewsConsumer
from runtime.scheduler import Job


class AccountConsumer(NewsConsumer):
    route = "ws/me/"
    query_model = AcceptedTerms


jobs = [Job(Publisher().run)]
