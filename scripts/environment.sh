# shellcheck shell=bash
# Sourced by the other scripts: keeps .venv in step with the checkout. Prints only to standard error.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
venv=$root/.venv
python_version=$(<"$root/.python-version")
python=${DESKBELL_PYTHON:-python$python_version}

fail() {
    echo "$*" >&2
    exit 1
}

# ensure_environment run|dev: afterwards .venv holds requirements/NAME.txt and this checkout.
ensure_environment() {
    if is_current "$1"; then return; fi
    (
        # One at a time. The lock is on the checkout's folder and goes with this subshell.
        exec 9<"$root"
        flock 9
        cd "$root" || exit
        is_current "$1" || install_environment "$1"
    ) </dev/null >&2
}

# A virtual environment survives neither a move nor a change of interpreter.
foundations() {
    echo "$venv $python_version $(readlink -f "$venv/bin/python")"
}

fingerprint() {
    { foundations && cat "$root/pyproject.toml" "$root"/requirements/*.txt; } | sha256sum
}

is_current() {
    [[ -x $venv/bin/deskbell && -f $venv/$1.stamp && $(<"$venv/$1.stamp") == "$(fingerprint)" ]]
}

venv_is_sound() {
    [[ ! -f $venv/foundations || $(<"$venv/foundations") == "$(foundations)" ]] &&
        "$venv/bin/python" -m pip --version &>/dev/null
}

install_environment() {
    [[ -w $root ]] || fail "$root is not writable, and the virtual environment goes there."
    if ! venv_is_sound; then
        ensure_python
        echo "Creating $venv"
        "$python" -m venv --clear "$venv"
    fi
    foundations >"$venv/foundations"
    echo "Installing Python packages"
    pip_install --require-hashes -r "requirements/$1.txt"
    pip_install --no-build-isolation --editable .
    # The dev lock contains the run lock.
    fingerprint | tee "$venv/run.stamp" >"$venv/$1.stamp"
}

pip_install() {
    local log=$venv/pip.log
    "$venv/bin/python" -m pip install --no-deps "$@" &>"$log" ||
        fail "$(tail -n 15 "$log")"$'\n'"pip failed; the log is $log. Check the network and the disk, then try again."
}

ensure_python() {
    [[ $(getconf LONG_BIT) == 64 ]] || fail "deskbell needs a 64-bit system, such as Raspberry Pi OS (64-bit)."
    local remedy="Install it, for example with uv or pyenv, and put it on the PATH or name it in DESKBELL_PYTHON."
    if ! "$python" -c 'import ensurepip' &>/dev/null; then
        [[ ! ${DESKBELL_PYTHON:-} ]] || fail "DESKBELL_PYTHON: $python does not run, or lacks its venv module."
        apt_install ca-certificates "$python" "$python-venv" ||
            fail "deskbell needs Python $python_version, and apt could not install it. $remedy"
    fi
    "$python" -c "import sys; sys.exit(not sys.version.startswith('$python_version.'))" ||
        fail "deskbell needs Python $python_version, not $("$python" --version). $remedy"
}

apt_install() {
    command -v apt-get >/dev/null || return
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -oDPkg::Lock::Timeout=300)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    echo "Installing system packages: $*"
    "${apt[@]}" update || true # one broken third-party source must not stop the rest
    "${apt[@]}" install --no-install-recommends "$@" >/dev/null
}

# exec_as_root ARGS: becomes `deskbell ARGS` under sudo, which still finds the user's builds and models.
exec_as_root() {
    local sudo=()
    if ((EUID != 0)) && command -v sudo >/dev/null && [[ " $* " != *" -h "* && " $* " != *" --help "* ]]; then
        sudo=(sudo env "XDG_CACHE_HOME=${XDG_CACHE_HOME:-$HOME/.cache}" "DESKBELL_MODELS=${DESKBELL_MODELS:-}")
    fi
    # Root's compiled files would be left in the user's checkout.
    exec "${sudo[@]}" env PYTHONDONTWRITEBYTECODE=1 "$venv/bin/deskbell" "$@"
}
