"""Reads a list of people's names as teachers and organisers have it.

`sheets` turns a text or a file into rows, `cells` says what one cell holds, and `reading` finds the
names among the rows. They need no Django. Pages use `forms.NameListForm`.
"""
