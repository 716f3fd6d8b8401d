# Installs the tools and libraries into $prefix, from conda-forge, with pip, or from an offline pack.
# See common.sh.
# shellcheck disable=SC2154

torch_version=2.14
sb3="sb3-contrib==2.9.*"
torchrl="torchrl==0.15.*"
no_network="For a machine with no network, see scripts/pack_offline.py in docs/building.md"
# What a script needs besides the tools and the C++ libraries. It may ask for fewer.
parts="torch package tests"

conda_tool() {
  local tool
  for tool in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
    [[ -n $tool ]] && command -v "$tool" && return
  done
  return 1
}

conda_torch() {
  if [[ -n ${CONDA_OVERRIDE_CUDA:-} ]] || nvidia-smi -L >/dev/null 2>&1; then
    # The driver limits which builds can run, and CUDA builds may lag.
    echo "pytorch[version='>=2.7,<=$torch_version.99',build='cuda*']"
  else
    echo "pytorch=$torch_version.*=cpu*"
  fi
}

# conda_packages create|install [PACKAGE...]
conda_packages() {
  local packages=("${@:2}") line
  while read -r line; do packages+=("$line"); done <"$root/scripts/lib/conda.txt"
  [[ $(uname) != Linux ]] || packages+=(cxx-compiler)
  with_progress "$(conda_tool)" "$1" --yes --prefix "$prefix" --override-channels \
    --channel conda-forge "${packages[@]}"
}

pip_packages() { with_progress "$prefix/bin/python" -m pip install "$@"; }

install_with_conda() {
  [[ $(uname) == Linux ]] || need_compiler
  say "installing a compiler, tools and libraries from conda-forge into $prefix (1.5 GB)"
  conda_packages create fmt=12.1 pybind11=3.0 # the versions that torch will want
}

conda_libraries() {
  echo "$prefix"/conda-meta/{cli11,eigen,fmt,gxx,libhwy,nlohmann_json,pybind11,python,yaml-cpp}-[0-9]*
}

# As root on Debian or Ubuntu, installs those of the packages that are missing. Otherwise, or if
# that fails, later steps download what they can and name the rest.
try_system_packages() {
  [[ $(id -u) == 0 ]] && command -v apt-get >/dev/null || return 0
  local missing=() package
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q "ok installed" || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  say "installing system packages: ${missing[*]}"
  {
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${missing[@]}"
  } >>"$work/apt.log" 2>&1 </dev/null || say "that failed (see $work/apt.log); going on without them"
}

need_compiler() {
  "${CXX:-c++}" --version >/dev/null 2>&1 || try_system_packages g++
  "${CXX:-c++}" --version >/dev/null 2>&1 ||
    die "no C++ compiler: run 'sudo apt-get install g++' or, on a Mac, 'xcode-select --install'"
}

suitable_python() {
  local python
  for python in python3 python3.13 python3.12 python3.11 python3.10; do
    "$python" -c 'import ensurepip, os, sys, sysconfig
assert sys.version_info >= (3, 10) and os.path.exists(sysconfig.get_path("include") + "/Python.h")
print(sys.executable)' 2>/dev/null && return
  done
  return 1
}

# Sets `python`.
find_system_tools() {
  need_compiler
  suitable_python >/dev/null || try_system_packages python3-venv python3-dev
  python=$(suitable_python) || die "no Python 3.10 or newer with venv and headers:" \
    "run 'sudo apt-get install python3-venv python3-dev', or install micromamba"
  try_system_packages libeigen3-dev libyaml-cpp-dev nlohmann-json3-dev libcli11-dev libgtest-dev \
    libfmt-dev libhwy-dev zlib1g-dev
}

install_with_pip() {
  local python
  find_system_tools
  say "installing tools with pip into $prefix"
  quietly "$python" -m venv "$prefix"
  pip_packages --no-compile --requirement "$root/scripts/lib/pip.txt"
}

install_torch() {
  [[ $with_torch == ON ]] || return 0
  if installed_by conda; then
    conda_tool >/dev/null || die "$prefix is conda's, and adding torch needs micromamba, mamba or conda"
    say "installing torch from conda-forge (2 GB, or several with an NVIDIA GPU)"
    local before
    before=$(conda_libraries)
    conda_packages install "$(conda_torch)"
    # A package's headers keep their old times, so Ninja would miss a change of version.
    [[ $(conda_libraries) == "$before" ]] || rm -rf "$build"
  else
    say "installing torch with pip (several GB on Linux; micromamba's route is quicker)"
    pip_packages --no-compile "torch==$torch_version.*"
  fi
}

# The conda and pip routes both take these two from PyPI: conda-forge lacks some, and lags on others.
install_package() {
  say "installing the Python package's dependencies with pip"
  pip_packages --no-compile --requirement "$root/scripts/lib/python.txt"
}

# pip would replace an older torch, such as a CUDA build from conda-forge, to satisfy TorchRL.
torch_suits_torchrl() {
  "$prefix/bin/python" -c 'from importlib.metadata import version
assert [int(part) for part in version("torch").split(".")[:2]] >= [2, 11]' 2>/dev/null
}

install_tests() {
  local packages=(--requirement "$root/scripts/lib/tests.txt")
  [[ $with_torch == OFF ]] || packages+=("$sb3")
  ! torch_suits_torchrl || packages+=("$torchrl")
  say "installing the tests' dependencies with pip"
  pip_packages --no-compile "${packages[@]}"
}

# has_parts "PART...". A pack installs all that it has at once.
has_parts() {
  local part
  for part in $1; do installed_by offline || [[ -e $prefix/$part.part ]] || return 1; done
}

install_parts() {
  local part failure_advice=$no_network
  for part in $parts; do
    has_parts "$part" && continue
    "install_$part"
    touch "$prefix/$part.part"
  done
}

install_offline() {
  local requirements=()
  [[ $with_torch == OFF ]] || requirements=("$sb3")
  say "installing from $pack into $prefix, with this machine's own Python"
  python3 "$root/scripts/lib/offline.py" install "$prefix" \
    ${requirements[@]+"${requirements[@]}"} >&2 </dev/null
  pack_stamp >"$prefix/pack.stamp"
}

installed_by() { stamped "$work/env.route" "$1 $prefix"; }

# Sets `route`, or ends the script if that route cannot work here. An installation keeps its route,
# so the machine that made a pack goes on using the network.
choose_route() {
  route=$installer
  if [[ $route == auto ]]; then
    if installed_by pip; then
      route=pip
    elif installed_by offline || { [[ -f $pack/contents.txt ]] && ! installed_by conda; }; then
      route=offline
    elif conda_tool >/dev/null; then
      route=conda
    else
      route=pip
    fi
  fi
  case $route in
    conda) conda_tool >/dev/null || die "STONEZERO_INSTALLER=conda needs micromamba, mamba or conda" ;;
    offline)
      python3 -c 'import sys; assert sys.version_info >= (3, 10)' 2>/dev/null ||
        die "the offline route needs python3 on the PATH, at version 3.10 or newer"
      python3 "$root/scripts/lib/offline.py" check "$with_torch" ||
        die "nothing was changed. With a network, set STONEZERO_INSTALLER=conda or pip instead"
      ;;
  esac
}

install_environment() {
  # shellcheck disable=SC2034  # `quietly` prints it
  local failure_advice=$no_network
  case $route in
    conda) install_with_conda ;;
    pip) install_with_pip ;;
    offline) install_offline ;;
  esac
}
