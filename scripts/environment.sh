# Sourced by the other scripts. `prepare_venv FILE` makes .venv satisfy a requirements file.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
python="$root/.venv/bin/python"

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

recent_python() {
  for candidate in python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  fail "Kropki needs Python 3.11 or newer: https://www.python.org/downloads/"
}

prepare_venv() {
  if ! "$python" -c 'import pip' 2>/dev/null; then
    echo "Making .venv" >&2
    base=$(recent_python) || exit 1
    "$base" -m venv --clear "$root/.venv" ||
      fail "Could not make .venv. On Debian or Ubuntu: sudo apt-get install python3-venv"
  fi
  stamp="$root/.venv/installed-$1"
  wanted=$(cat "$root/requirements.txt" "$root/$1")
  if [ "$wanted" != "$(cat "$stamp" 2>/dev/null)" ]; then
    echo "Installing $1" >&2
    "$python" -m pip install --quiet --disable-pip-version-check -r "$root/$1" ||
      fail "Could not install $1. The reason is above."
    printf '%s\n' "$wanted" >"$stamp"
  fi
}

prepare_node_modules() {
  cmp -s package-lock.json node_modules/installed.json || {
    command -v npm >/dev/null &&
      npm ci --no-audit --no-fund &&
      cp package-lock.json node_modules/installed.json
  }
}
