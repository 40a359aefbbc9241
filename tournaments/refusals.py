from http import HTTPStatus

from django.utils.translation import gettext_noop

from kropki.sentences import Sentence
from runtime.errors import Refusal

_FORBIDDEN = {
    "not-organiser": gettext_noop("Only an organiser of this tournament can do that."),
    "not-staff": gettext_noop("Only staff can do that."),
    "cannot-organise": gettext_noop("A moderator has muted you, so you cannot create tournaments."),
    "members-only": gettext_noop("This tournament is for members. Sign up to join it."),
    "no-bots": gettext_noop("This tournament is not open to bots."),
    "wrong-code": gettext_noop("This tournament needs its entry code. Ask the organiser for it."),
    "removed": gettext_noop("An organiser has removed you from this tournament."),
    "rating-outside": gettext_noop("Your rating, %(rating)d, is outside this tournament's limits."),
    "not-leader": gettext_noop("Only the club's leaders can do that."),
    "club-only": gettext_noop("This tournament is only for the members of its club."),
    "other-team": gettext_noop("Only the leaders of that player's club can do that."),
    "teacher-decides": gettext_noop("Only a teacher can enter or withdraw a pupil."),
    "cannot-name": gettext_noop("A moderator has muted you, so you cannot enter names."),
    "not-paired": gettext_noop("Only the two players of this game can open its page."),
}
_CONFLICTS = {
    "entries-closed": gettext_noop("This tournament takes no more players."),
    "event-full": gettext_noop("This tournament is full. Its format has room for %(count)d."),
    "event-over": gettext_noop("This tournament is over."),
    "too-few-players": gettext_noop("This format needs at least %(count)d players."),
    "round-in-play": gettext_noop("The next round cannot begin before this one has ended."),
    "not-playing": gettext_noop("That player is not in this tournament."),
    "no-deadline": gettext_noop("This tournament has no deadline to move at the moment."),
    "time-has-passed": gettext_noop("That time has passed. Choose a later one."),
    "after-deadline": gettext_noop("That is after the round's deadline."),
    "proposal-changed": gettext_noop("The proposed time has changed. Look at it again."),
    "already-settled": gettext_noop("This game no longer needs to be arranged."),
    "their-rating-outside": gettext_noop(
        "That player's rating, %(rating)d, is outside this tournament's limits."
    ),
    "game-just-begun": gettext_noop("That game has just begun. Look at it again."),
    "own-game": gettext_noop("Only another organiser can decide a game that you are playing."),
    "bracket-moved-on": gettext_noop(
        "A later game depends on that result. Undo that round's draw to change it."
    ),
    "round-has-begun": gettext_noop(
        "A dot has been placed in this round, so its draw cannot be undone."
    ),
    "round-changed": gettext_noop("That is not the latest round any more."),
    "no-rounds": gettext_noop("An arena has no rounds, and pairs its players again by itself."),
    "no-result": gettext_noop("That game has no result yet."),
    "cannot-return": gettext_noop("That account is banned or deleted."),
    "next-season-begun": gettext_noop("The next season has begun, so this one must stay finished."),
    "organiser-stays": gettext_noop(
        "You can dismiss only an organiser who was added after you, and one must be left."
    ),
    "season-not-over": gettext_noop("Only a league's finished season has a next one."),
    "divisions-fixed": gettext_noop("A player can be moved only before a league's season begins."),
    "division-size": gettext_noop("A division needs from 2 to %(count)d players."),
    "needs-start-time": gettext_noop("Only an upcoming tournament with a start time can repeat."),
    "organiser-not-member": gettext_noop("Only a member can be an organiser."),
    "teachers-organise": gettext_noop("An event with a class takes no other organisers."),
    "too-many-weekly": gettext_noop("A club has at most %(count)d weekly tournaments."),
    "left-the-club": gettext_noop("That player is no longer in the club."),
    "choose-club": gettext_noop("Choose one of your clubs."),
    "team-fixed": gettext_noop("You can choose your club only before you begin to play."),
    "not-accepted": gettext_noop("The other club has yet to accept this match."),
    "challenge-over": gettext_noop("This challenge has been answered or withdrawn."),
    "empty-team": gettext_noop("Each team needs at least one player."),
    "nobody-chosen": gettext_noop("Tick at least one player."),
    "boards-fixed": gettext_noop("Boards can be put in order only before a team match begins."),
    "not-on-paper": gettext_noop("This tournament is not played on paper."),
    "name-taken": gettext_noop(
        "“%(name)s” is in this tournament already. Add an initial to tell two players apart."
    ),
    "name-twice": gettext_noop(
        "“%(name)s” is in the list twice. Add an initial to tell two players apart."
    ),
    "no-such-member": gettext_noop(
        "No member called %(name)s can be entered here. Without the @, it is a typed name."
    ),
    "named-rating-outside": gettext_noop(
        "The rating of %(name)s is outside this tournament's limits."
    ),
    "pairing-gone": gettext_noop("That pairing is not in this tournament any more."),
    "result-changed": gettext_noop(
        "The result of %(pairing)s has just been changed. Check it, and press again."
    ),
    "round-has-results": gettext_noop("This round has results. Clear them to undo its draw."),
    "nothing-drawn": gettext_noop("No round has been drawn yet."),
    "pairing-has-begun": gettext_noop("That would change a game that has begun or has a result."),
    "not-in-table": gettext_noop(
        "That pairing is not among those that their table has yet to play."
    ),
    "not-in-bracket": gettext_noop(
        "Two matches can exchange players only before the first game of their stage, and each "
        "must keep a player."
    ),
    "not-opponents": gettext_noop("Choose a player from each team, of whom one has a board."),
    "not-both-in-arena": gettext_noop("Choose two players whom the arena is still pairing."),
    "too-many-organisers": gettext_noop("A tournament has at most %(count)d organisers."),
}


class TournamentRefusal(Refusal):
    def __init__(self, code: str, **values: object) -> None:
        status = HTTPStatus.FORBIDDEN if code in _FORBIDDEN else HTTPStatus.CONFLICT
        super().__init__(Sentence((_FORBIDDEN | _CONFLICTS)[code], **values), code, status)
        self.signing_up_helps = code == "members-only"
