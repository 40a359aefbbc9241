"""The form that takes a list of names. `accounts/name_list_fields.html` draws it."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import IO, Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.name_lists.reading import NameList, list_or_fault, read_file, read_text
from accounts.name_lists.sheets import MAX_FILE_BYTES
from kropki.sentences import Sentence, gettext_noop
from runtime.process_pool import ProcessFailed, ProcessPool

MAX_NAME_LENGTH = 80
MAX_TEXT_LENGTH = 30_000
# A class's list is shorter. A longer one could hold up moves, and is read in a child process.
_MAX_LENGTH_READ_HERE = 3000
_MAX_DOUBTS_SHOWN = 10
_READ_TIMEOUT_SECONDS = 20

_pool = ProcessPool(1, name="name_lists")


class NameListForm(forms.Form):
    """Once it is valid, `cleaned_data["names"]` is a list with at least one name.

    An ambiguous list is not valid. The form then has `doubts`, and shows the names as it read them,
    one a line, for its user to correct and send again. Validate it outside any transaction.
    """

    names = forms.CharField(
        label=_("Names"),
        help_text=_("One name a line, or rows pasted from a spreadsheet."),
        required=False,
        strip=False,
        max_length=MAX_TEXT_LENGTH,
        # A browser may send what it checks to a service, and keep what it completes.
        widget=forms.Textarea({"rows": 8, "spellcheck": "false", "autocomplete": "off"}),
    )
    file = forms.FileField(
        label=_("Or a file"),
        help_text=_("CSV or XLSX. Only the names are kept, and no other column."),
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )
    checked = forms.CharField(
        required=False, max_length=2 * MAX_TEXT_LENGTH, widget=forms.HiddenInput
    )
    """The lines that have been shown back, and so raise no doubt again."""

    def __init__(
        self,
        *args: Any,
        present: Iterable[str] = (),
        max_name_length: int = MAX_NAME_LENGTH,
        **options: Any,
    ) -> None:
        """A name that is among those already `present` raises a doubt."""
        super().__init__(*args, **options)
        self._present, self._max_name_length = present, max_name_length
        self.doubts: list[str] = []

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        checked = set(self.cleaned_data["checked"].splitlines())
        found = self._read(self.cleaned_data["names"], self.cleaned_data["file"], checked)
        if not (found.names or found.doubts):
            raise forms.ValidationError(_("No names were found. Type them, one a line."))
        long = [name for name in found.names if len(name) > self._max_name_length]
        # Whatever refuses the list from here on, its names stay in the box, and a file's too.
        # A line that is too long stays as it was typed, since reading may have cut it short.
        if self.cleaned_data["file"] or not long:
            self._show("names", found.names)
            self.fields["names"].widget.attrs["rows"] = min(max(len(found.names) + 1, 8), 30)
        if long:
            text = gettext("A name has at most %(limit)d characters. Shorten “%(name)s…”.")
            values = {"limit": self._max_name_length, "name": long[0][: self._max_name_length]}
            raise forms.ValidationError({"names": text % values})
        doubts = [doubt.render(gettext) for doubt in found.doubts]
        doubts += self._repeats(found.names, checked)
        if doubts:
            self.doubts = doubts[:_MAX_DOUBTS_SHOWN]
            if len(doubts) > _MAX_DOUBTS_SHOWN:
                self.doubts.append(gettext("There are more like these. Check every line."))
            self._show("checked", [*found.names, *found.left_out])
            raise forms.ValidationError(
                _("Nothing has been added yet. Check the list below, and send it again.")
            )
        return self.cleaned_data | {"names": found.names}

    def _read(self, text: str, file: IO[bytes] | None, checked: set[str]) -> NameList:
        is_short = len(text) <= _MAX_LENGTH_READ_HERE
        typed = _read_field("names", partial(read_text, text, checked), is_quick=is_short)
        if file is None:
            return typed
        found = _read_field("file", partial(read_file, file.read(MAX_FILE_BYTES + 1)))
        if typed.names and typed.names != found.names:
            both = Sentence(gettext_noop("The file's names were put after those in the box."))
            doubts = [both, *typed.doubts, *found.doubts]
            return NameList(typed.names + found.names, doubts, typed.left_out + found.left_out)
        return found

    def _repeats(self, names: list[str], checked: set[str]) -> list[str]:
        present, counts = set(map(_key, self._present)), Counter(map(_key, names))
        doubts = {}
        for name in names:
            if name not in checked and _key(name) in present:
                doubts[_key(name)] = gettext("“%(name)s” is here already.") % {"name": name}
            elif name not in checked and counts[_key(name)] > 1:
                text = gettext("“%(name)s” is in the list more than once.")
                doubts[_key(name)] = text % {"name": name}
        return list(doubts.values())

    def _show(self, field: str, lines: list[str]) -> None:
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data[field] = "\n".join(lines)[:MAX_TEXT_LENGTH]


def _read_field(field: str, read: Callable[[], NameList], is_quick: bool = False) -> NameList:
    job = partial(list_or_fault, read)
    try:
        found = job() if is_quick else _pool.call(job, seconds=_READ_TIMEOUT_SECONDS)
    except ProcessFailed:
        found = Sentence(gettext_noop("This list took too long to read. Paste only the names."))
    if isinstance(found, Sentence):
        raise forms.ValidationError({field: found.render(gettext)})
    return found


def _key(name: str) -> tuple[str, ...]:
    """Equal for "Anna Kowalska" and "KOWALSKA Anna"."""
    return tuple(sorted(name.casefold().split()))
