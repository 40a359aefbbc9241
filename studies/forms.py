from django import forms
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games import labels
from games.fields import SizeField
from kropki import IllegalMove, Options, Variant
from kropki.colours import ByColour
from kropki.notation import read_points
from kropki.position_links import read_marks
from kropki.tree import ROOT, Tree

MAX_SET_UP_LENGTH = 2 * 52 * 52 + 1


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
        fields = data | {"variant": options.variant, "size": f"{width}x{height}"}
        self.query = urlencode({name: value for name, value in fields.items() if value})
