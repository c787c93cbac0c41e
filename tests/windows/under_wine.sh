#!/usr/bin/env bash
# Installs Puzzlebus's wheel for Windows Python under Wine, and runs checks.py there.
# NATS_SERVER_EXE may name a Windows nats-server.exe. Without it, `serve` downloads the makers' release.
set -euo pipefail
cd "$(dirname "$0")/../.."
bin="$PWD/.venv/bin" work="$PWD/build/windows"
mkdir -p "$work/wheels" "$work/programs"
export WINEPREFIX="$work/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml=;ucrtbase=n,b"
export WINEPATH="$work/programs;$work/python;$work/python/Library/bin"

# Python 3.12 calls a function that Wine 8 lacks.
[ -e "$work/python/python.exe" ] \
	|| micromamba create -qy -p "$work/python" --platform win-64 -c conda-forge python=3.11
[ -d "$WINEPREFIX" ] || wine winecfg -v win10
[ -z "${NATS_SERVER_EXE:-}" ] || cp "$NATS_SERVER_EXE" "$work/programs/nats-server.exe"

# Wheels built with Rust want ProcessPrng, which Wine 8 lacks too.
printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' > "$work/random.def"
x86_64-w64-mingw32-gcc -shared "$work/random.def" -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"

# pip would judge the dependencies' markers by this machine, so uv lists them.
"$bin/pip" install -q uv
echo pytest | "$bin/uv" pip compile -q pyproject.toml - -c constraints.txt \
	--python-platform windows --python-version 3.11 > "$work/requirements.txt"
"$bin/pip" download -q --no-deps --only-binary :all: --platform win_amd64 --python-version 3.11 \
	-r "$work/requirements.txt" -d "$work/wheels"
"$bin/pip" wheel -q --no-deps . -w "$work/wheels"

# Windows Python cannot use a terminal or a file that Wine has inherited, so it gets pipes.
in_wine() { : | wine "$@" 2>&1 | cat; }
python="$work/venv/Scripts/python.exe"
[ -e "$python" ] || in_wine "$work/python/python.exe" -m venv "Z:$work/venv"
in_wine "$python" -m pip uninstall -qy puzzlebus
in_wine "$python" -m pip --isolated install -q --no-compile --no-index --find-links "Z:$work/wheels" puzzlebus pytest
in_wine "$python" -P -m pytest --noconftest -c tests/windows/pytest.ini tests/windows/checks.py "$@"
