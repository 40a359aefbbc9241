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

    def clean(self) -> None:
        try:
            if not self.errors:
                self.tree()
        except IllegalMove as error:
            raise forms.ValidationError(error.sentence.render(gettext)) from None

    def tree(self) -> Tree:
        options = self._options()
        set_up = ByColour(*map(read_points, (self.cleaned_data["set_up"] or ".").split(".")))
        tree = Tree.starting(options, set_up, options.first_to_move)
        marks = read_marks(tree.opening.board.grid, self.cleaned_data["set_up_marks"])
        tree.amend(ROOT, marks=marks)
        return tree

    def query(self) -> str:
        """What names this board in an address."""
        options = self._options()
        fields = {"variant": options.variant, "size": f"{options.width}x{options.height}"}
        fields |= {name: self.cleaned_data[name] for name in ("set_up", "set_up_marks")}
        return urlencode({name: value for name, value in fields.items() if value})

    def _options(self) -> Options:
        width, height = self.cleaned_data["size"] or (20, 20)
        return Options(self.cleaned_data["variant"] or Variant.TERRITORY, width, height)
