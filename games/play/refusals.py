"""The codes with which a game or an invitation says no, and their messages."""

from http import HTTPStatus

from django.utils.translation import gettext_noop

from kropki.sentences import Sentence
from runtime.errors import Refusal

_MESSAGES = {
    "not-found": gettext_noop("There is no such game."),
    "not-a-player": gettext_noop("Only the two players can do that. You are watching."),
    "stale-position": gettext_noop("The position has changed. Look at the board and try again."),
    "time-is-up": gettext_noop("Time has run out."),
    "offer-not-in-rules": gettext_noop("These rules have no such way to end the game."),
    "offer-pending": gettext_noop("You have already offered that. Wait for the answer."),
    "offer-gone": gettext_noop("That offer no longer stands."),
    "offer-crossed": gettext_noop("Your opponent has just made an offer. Answer that first."),
    "own-offer": gettext_noop("Only your opponent can accept your offer."),
    "too-many-offers": gettext_noop(
        "You have already offered that. Moves until you can offer it again: %(moves)d."
    ),
    "nothing-to-take-back": gettext_noop("You have no move to take back."),
    "after-stop": gettext_noop("After STOP, the game can only be played out."),
    "too-late-to-abort": gettext_noop("Both players have moved, so it is too late to abort."),
    "no-clock": gettext_noop("This game has no clock."),
    "enough-time": gettext_noop("Your opponent already has four hours."),
    "opponent-not-gone": gettext_noop("Your opponent has not been gone for two minutes."),
    "too-many-computer-games": gettext_noop(
        "You have %(count)d games against the computer. Finish or resign one first."
    ),
    "position-is-over": gettext_noop(
        "No game can start here: STOP was pressed, or the board is full."
    ),
    "line-too-long": gettext_noop("A game can start at most %(count)d steps into a study."),
    "position-gone": gettext_noop(
        "That position is no longer stored. Choose it again in its study."
    ),
    "not-in-tournament": gettext_noop(
        "A tournament game cannot be aborted, nor a move taken back."
    ),
    "no-claim": gettext_noop("In a correspondence game, nobody can claim a win for absence."),
    "too-many-correspondence-games": gettext_noop(
        "You have reached the limit of %(count)d correspondence games. Finish one first."
    ),
    "inviter-has-too-many": gettext_noop(
        "That player has reached the limit of %(count)d correspondence games. Try again later."
    ),
    "bad-line": gettext_noop(
        "A line has your opponent's moves, each with your answer, and %(count)d moves at most."
    ),
    "too-many-lines": gettext_noop("You have %(count)d lines already. Remove one first."),
    "plan-on-own-turn": gettext_noop(
        "Conditional moves can be set only while your opponent is to move."
    ),
    "notes-changed": gettext_noop(
        "Your notes were changed in another tab. Copy these, and reload the page."
    ),
    "on-vacation": gettext_noop("You are on vacation already."),
    "no-vacation-left": gettext_noop("Days of vacation that you have left this year: %(days)d."),
    "blocked": gettext_noop("You cannot play with this player."),
    "takes-no-invitations": gettext_noop("This player does not take invitations from you."),
    "no-live-count": gettext_noop("This game does not show its count during play."),
    "not-for-bots": gettext_noop("Play now is for people. A bot plays by invitation."),
    "bots-only": gettext_noop("Only a bot account may move with a token in a rated game."),
    "no-rematch": gettext_noop("Only the players of a finished game can have a rematch."),
    "opponent-has-left": gettext_noop("Your opponent has left the site."),
    "rematch-declined": gettext_noop("Your opponent has declined a rematch."),
    "too-many-invitations": gettext_noop("You have %(count)d open invitations. Cancel one first."),
    "own-invitation": gettext_noop("You cannot play against yourself. Invite someone else."),
    "not-invited": gettext_noop("This invitation is for another player."),
    "invitee-unknown": gettext_noop("This invitation is for one player. If that is you, log in."),
    "rated-with-handicap": gettext_noop(
        "A game with a handicap cannot be rated. Choose Casual, or no handicap."
    ),
    "rated-with-guest": gettext_noop("A game with a guest cannot be rated. Choose Casual."),
    "rated-with-pupil": gettext_noop("Only a game between two pupils can be rated. Choose Casual."),
    "invite-your-class": gettext_noop("Choose someone from your class."),
    "rated-from-position": gettext_noop("A game from a position cannot be rated. Choose Casual."),
    "not-inviter": gettext_noop("Only the player who made an invitation can cancel it."),
    "invitation-accepted": gettext_noop("Someone has already accepted this invitation."),
    "invitation-declined": gettext_noop("This invitation was declined."),
    "invitation-cancelled": gettext_noop("This invitation was cancelled."),
    "invitation-game-began": gettext_noop(
        "This invitation was withdrawn, because its author began another game."
    ),
    "invitation-inviter-left": gettext_noop(
        "This invitation was withdrawn, because its author has left the site."
    ),
    "invitation-invitee-left": gettext_noop(
        "This invitation was withdrawn, because the invited player has left the site."
    ),
    "invitation-expired": gettext_noop("This invitation has expired."),
}

_STATUSES = {
    "rated-with-handicap": HTTPStatus.BAD_REQUEST,
    "rated-with-guest": HTTPStatus.BAD_REQUEST,
    "rated-with-pupil": HTTPStatus.BAD_REQUEST,
    "invite-your-class": HTTPStatus.FORBIDDEN,
    "rated-from-position": HTTPStatus.BAD_REQUEST,
    "not-a-player": HTTPStatus.FORBIDDEN,
    "not-for-bots": HTTPStatus.FORBIDDEN,
    "bots-only": HTTPStatus.FORBIDDEN,
    "not-found": HTTPStatus.NOT_FOUND,
}


class GameRefusal(Refusal):
    def __init__(self, code: str, **values: object) -> None:
        super().__init__(Sentence(_MESSAGES[code], **values), code, _STATUSES.get(code))
