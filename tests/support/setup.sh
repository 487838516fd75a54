# What the project's scripts share: getting tools, and building. They source it, with bash.
# All that it says goes to standard error, and it never reads standard input.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/onnxwire
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

# The optimised build that ./run and tests/run share. Compiling sources together saves half the time.
# shellcheck disable=SC2034
quick_folder=$root/build-run quick_options=(-Dunity=on -Dunity_size=24)

# need_packages PACKAGE...
# Installs those that are missing, with apt. Without apt, they are left to the user.
need_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  for package; do
    if ! command -v "$package" >/dev/null &&
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing with apt: ${missing[*]}" >&2
  { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; } \
    </dev/null >&2
}

# conda_package NAME VERSION [MICROMAMBA_OPTION...]
# Installs it from conda-forge, unless it is there. Prints its folder.
conda_package() {
  local prefix=$cache/$1-$2
  if ! compgen -G "$prefix/conda-meta/$1-*.json" >/dev/null; then
    if ! command -v micromamba >/dev/null; then
      echo "$0: micromamba is needed to install $1 $2; see https://mamba.readthedocs.io" >&2
      return 1
    fi
    echo "Installing $1 $2 into $prefix" >&2
    micromamba create --yes --quiet --channel conda-forge --prefix "$prefix" "$1=$2" \
      "${@:3}" </dev/null >&2 || return
  fi
  echo "$prefix"
}

# configure FOLDER [MESON_OPTION...]
# Sets the folder up, unless it already has these options. Silent unless that fails.
configure() {
  local folder=$1 log again=()
  shift
  local wanted="$root $*" stamp=$folder/configured-with
  [[ -f $stamp && $(<"$stamp") == "$wanted" ]] && return
  [[ -f $folder/build.ninja ]] && again=(--reconfigure)
  if ! log=$(meson setup "${again[@]}" "$@" "$folder" "$root" 2>&1 </dev/null); then
    echo "$log" >&2
    return 1
  fi
  echo "$wanted" >"$stamp"
}

# compile FOLDER [NINJA_ARGUMENT...]
compile() {
  {
    if command -v flock >/dev/null; then flock 8; fi  # ./run and tests/run may meet in a folder.
    ninja -j "$jobs" -C "$@" </dev/null >&2
  } 8<"$1"
}

# [environment=NAME] install_package REFERENCE FOLDER [PIP_WHEEL_OPTION...]
# Builds the Python package's wheel in the folder, and installs it into FOLDER/venv, which also sees
# the packages of that environment among the references. The tools that build it are in `bindings`.
install_package() {
  local tools=$1/bindings python=$1/${environment:-bindings}/bin/python folder=$2
  local pip=(-m pip --quiet --disable-pip-version-check --no-input)
  rm -rf "$folder"/{venv,wheels}
  "$python" -m venv --system-site-packages --without-pip "$folder/venv"
  PATH=$tools/bin:$PATH PYTHONPATH=$tools/lib/python3.11/site-packages \
    "$python" "${pip[@]}" wheel --no-build-isolation --no-deps --no-index \
    -Cbuild-dir="$folder/build" -Ccompile-args="-j$jobs" -w "$folder/wheels" "${@:3}" "$root" \
    </dev/null >&2
  "$folder/venv/bin/python" "${pip[@]}" install --no-index "$folder"/wheels/*.whl </dev/null >&2
}
