import re
from typing import Any

from django import forms
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Club, User
from accounts.pupils import player_named
from games import labels
from games.fields import SizeField
from games.history.filters import CursorField
from games.models import Game
from kropki import IllegalMove, Options, Variant
from kropki.colours import ByColour
from kropki.notation import read_points
from kropki.position_links import read_marks
from kropki.tree import ROOT, Tree
from runtime import ids
from studies.limits import MAX_CHAPTERS
from studies.models import Role, Study, Visibility
from studies.models.study import MAX_DESCRIPTION_LENGTH, MAX_TITLE_LENGTH

MAX_SET_UP_LENGTH = 2 * 52 * 52 + 1
_GAME_LINK = re.compile(rf"(?:\A|/games/)([A-Za-z0-9]{{{ids.LENGTH}}})\b")


class EmptyBoardForm(forms.Form):
    variant = forms.ChoiceField(
        label=_("Rules"),
        choices=[(variant.value, name) for variant, name in labels.VARIANTS.items()],
        required=False,
        initial=Variant.TERRITORY.value,
        widget=forms.RadioSelect,
    )
    size = SizeField(label=_("Board"), required=False, initial="20x20")
    # Blue's and Red's dots, and their marks. They make a board of its own, as for a puzzle.
    set_up = forms.RegexField(
        r"\A[A-Za-z]*\.[A-Za-z]*\Z", required=False, max_length=MAX_SET_UP_LENGTH
    )
    set_up_marks = forms.CharField(required=False, max_length=MAX_SET_UP_LENGTH)

    tree: Tree
    query: str
    """What names this board in an address. Only a valid form has these two."""

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        width, height = data["size"] or (20, 20)
        try:
            options = Options(data["variant"] or Variant.TERRITORY, width, height)
            set_up = ByColour(*map(read_points, (data["set_up"] or ".").split(".")))
            self.tree = Tree.starting(options, set_up, options.first_to_move)
            marks = read_marks(self.tree.opening.board.grid, data["set_up_marks"])
        except IllegalMove as error:
            raise forms.ValidationError(error.sentence.render(gettext)) from None
        self.tree.amend(ROOT, marks=marks)
        fields = {name: data[name] for name in EmptyBoardForm.base_fields}
        fields |= {"variant": options.variant, "size": f"{width}x{height}"}
        self.query = urlencode({name: value for name, value in fields.items() if value})


class TitledBoardForm(EmptyBoardForm):
    title = forms.CharField(label=_("Title"), max_length=MAX_TITLE_LENGTH, required=False)


class _UsersForm(forms.Form):
    """A form that finds only what its user may know of."""

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user


class GameChapterForm(_UsersForm):
    game = forms.CharField(
        label=_("Link to a game on this site"),
        max_length=8000,
        help_text=_("If the game is running, the chapter follows it."),
    )

    def clean_game(self) -> Game:
        link = _GAME_LINK.search(self.cleaned_data["game"])
        games = Game.objects.accessible_to(self.user)
        if game := link and games.with_players().filter(pk=link[1]).first():
            return game
        raise forms.ValidationError(_("There is no game at that link."))


class ChapterForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=MAX_TITLE_LENGTH)
    blue = forms.CharField(label=_("Blue"), max_length=MAX_TITLE_LENGTH, required=False)
    red = forms.CharField(label=_("Red"), max_length=MAX_TITLE_LENGTH, required=False)
    place = forms.IntegerField(label=_("Place in the list"), min_value=1, max_value=MAX_CHAPTERS)


class PrivateStudyForm(forms.Form):
    """For a class's study and a pupil's, which cannot be opened up."""

    title = forms.CharField(label=_("Title"), max_length=MAX_TITLE_LENGTH)
    description = forms.CharField(
        label=_("Description"),
        max_length=MAX_DESCRIPTION_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )


class StudyForm(PrivateStudyForm):
    visibility = forms.ChoiceField(
        label=_("Who can open it"), choices=Visibility.choices, widget=forms.RadioSelect
    )


class MemberForm(_UsersForm):
    nick = forms.CharField(label=_("Nick"), max_length=100)
    role = forms.ChoiceField(
        label=_("Rights"), choices=Role.choices, initial=Role.EDITOR, widget=forms.RadioSelect
    )

    def clean_nick(self) -> User:
        if user := player_named(self.cleaned_data["nick"], self.user).first():
            return user
        raise forms.ValidationError(_("Nobody has that nick."))


class _StudyField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, study: Study) -> str:
        return f"{study.title} ({study.club})" if study.club else study.title


class ClubStudyForm(forms.Form):
    """Chooses a leader's own study for a club. A class can also copy another class's or club's."""

    study = _StudyField(None, label=_("Study"), empty_label=None)

    def __init__(self, *args: Any, user: User, club: Club) -> None:
        super().__init__(*args)
        managed = Study.objects.managed_by(user).not_of_games().exclude(club=club)
        # Not `club=None`, for the reason that `not_of_games` gives.
        found = managed if club.is_class else managed.exclude(club__gt="")
        self.studies = found.select_related("club").without_long_columns().order_by("-saved_at")
        self.fields["study"].queryset = self.studies  # type: ignore[attr-defined]


class LibraryForm(forms.Form):
    q = forms.CharField(label=_("Search the library"), max_length=100, required=False)
    after = CursorField(max_length=40, required=False, widget=forms.HiddenInput)
