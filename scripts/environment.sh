# Sourced by the other scripts. `prepare_venv FILE` makes .venv satisfy a requirements file, with the
# versions in constraints.txt.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
python="$root/.venv/bin/python"

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# `is_python COMMAND LAST` holds for an ordinary CPython from 3.11 to 3.LAST.
is_python() {
  "$1" -c '
import sys
is_ordinary = sys.implementation.name == "cpython" and "t" not in sys.abiflags
sys.exit(not (is_ordinary and (3, 11) <= sys.version_info[:2] <= (3, int(sys.argv[1]))))
' "$2" 2>/dev/null
}

# Python 3.15 comes last, since it has no ONNX Runtime, and so no computer opponent.
recent_python() {
  for last in 14 15; do
    for candidate in python3 python3.14 python3.13 python3.12 python3.11 python3.15 python; do
      if is_python "$candidate" "$last"; then
        echo "$candidate"
        return
      fi
    done
  done
  fail "Kropki needs Python 3.11, 3.12, 3.13 or 3.14. On 3.15 it runs without its computer opponent." \
    "None of these is on PATH, where python3 is $(python3 --version 2>/dev/null || echo missing)." \
    "Install one, and run this again: https://www.python.org/downloads/"
}

# pip fetches everything before it changes anything, so a failed update leaves .venv working.
install_requirements() {
  stamp="$root/.venv/installed-$1"
  wanted=$("$python" "$root/scripts/requirements.py" "$root/$1") || exit 1
  pinned="$root/.venv/installed-constraints.txt"
  cmp -s "$root/constraints.txt" "$pinned" || rm -f "$root"/.venv/installed-*
  [ "$wanted" != "$(cat "$stamp" 2>/dev/null)" ] || return 0
  echo "Installing $1" >&2
  printf '%s\n' "$wanted" >"$root/.venv/$1"
  # Most of the packages' modules are never imported, so each is compiled only when it is.
  "$python" -m pip install --disable-pip-version-check --no-compile \
    -r "$root/.venv/$1" -c "$root/constraints.txt" >&2 ||
    fail "Could not install $1. The reason is above."
  cp "$root/constraints.txt" "$pinned"
  mv "$root/.venv/$1" "$stamp"
}

# In a subshell, so that the calling script keeps its own traps.
make_venv() (
  base=$(recent_python) || exit 1
  trap 'trap "" HUP INT TERM; rm -rf "$root/.venv"' EXIT
  trap 'exit 130' HUP INT TERM
  echo "Making .venv with $("$base" --version)" >&2
  "$base" -m venv --clear "$root/.venv" ||
    fail "Could not make .venv. On Debian or Ubuntu: sudo apt-get install python3-venv"
  install_requirements "$1"
  trap - EXIT
)

prepare_venv() {
  if is_python "$python" 15 && "$python" -c 'import pip' 2>/dev/null; then
    install_requirements "$1"
  else
    make_venv "$1" || exit
  fi
}

prepare_node_modules() {
  cmp -s package-lock.json node_modules/installed.json || {
    command -v npm >/dev/null &&
      npm ci --no-audit --no-fund &&
      cp package-lock.json node_modules/installed.json
  }
}
