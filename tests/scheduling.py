"""Decides which worker runs which tests, and in which order."""

from zlib import crc32

from xdist.scheduler import LoadFileScheduling

# The slowest first, so that the run does not end with one worker at a long file.
_FIRST_FOLDERS = ("browser", "operating", "live", "upgrade", "site")


def rank(item):
    folder = item.path.parent.name
    return _FIRST_FOLDERS.index(folder) if folder in _FIRST_FOLDERS else len(_FIRST_FOLDERS)


class ByFile(LoadFileScheduling):
    """A file's tests share their servers, so one worker runs them all.

    Only half of the workers start a browser. It keeps a core busy while the others' tests wait.
    """

    def _split_scope(self, nodeid):
        file = super()._split_scope(nodeid)
        if file.startswith("tests/browser/"):
            return f"browser {crc32(file.encode()) % max(1, self.numnodes // 2)}"
        return file
