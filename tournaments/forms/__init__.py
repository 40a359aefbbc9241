from tournaments.forms.creating import TournamentForm

__all__ = ["TournamentForm"]
