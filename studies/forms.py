from django import forms
from django.utils.translation import gettext_lazy as _

from games import labels
from games.fields import SizeField
from kropki import Options, Variant
from kropki.colours import ByColour
from kropki.tree import Tree


class EmptyBoardForm(forms.Form):
    variant = forms.ChoiceField(
        label=_("Rules"),
        choices=[(variant.value, name) for variant, name in labels.VARIANTS.items()],
        required=False,
        initial=Variant.TERRITORY.value,
        widget=forms.RadioSelect,
    )
    size = SizeField(label=_("Board"), required=False, initial="20x20")

    def tree(self) -> Tree:
        width, height = self.cleaned_data["size"] or (20, 20)
        options = Options(self.cleaned_data["variant"] or Variant.TERRITORY, width, height)
        return Tree.starting(options, ByColour((), ()), options.first_to_move)
