# Installs the tools and libraries into $prefix, from conda-forge or else with pip. See common.sh.
# shellcheck disable=SC2154

torch_version=2.14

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

install_with_conda() {
  local packages=() line
  while read -r line; do packages+=("$line"); done <"$root/scripts/lib/conda.txt"
  [[ $with_torch == OFF ]] || packages+=("$(conda_torch)")
  if [[ $(uname) == Linux ]]; then packages+=(cxx-compiler); else need_compiler; fi
  say "installing tools and libraries from conda-forge into $prefix"
  quietly "$1" create --yes --prefix "$prefix" --override-channels --channel conda-forge \
    "${packages[@]}"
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
  } >"$work/apt.log" 2>&1 </dev/null || say "that failed (see $work/apt.log); going on without them"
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

install_with_pip() {
  need_compiler
  local python packages=(--requirement "$root/scripts/lib/pip.txt")
  suitable_python >/dev/null || try_system_packages python3-venv python3-dev
  python=$(suitable_python) || die "no Python 3.10 or newer with venv and headers:" \
    "run 'sudo apt-get install python3-venv python3-dev', or install micromamba"
  try_system_packages libeigen3-dev libyaml-cpp-dev nlohmann-json3-dev libcli11-dev libgtest-dev \
    libfmt-dev zlib1g-dev
  say "installing tools with pip into $prefix"
  if [[ $with_torch != OFF ]]; then
    packages+=("torch==$torch_version.*")
    [[ $(uname) != Linux ]] || say "pip's torch takes several GB on Linux; micromamba's route is quicker"
  fi
  quietly "$python" -m venv "$prefix"
  quietly "$prefix/bin/python" -m pip install --no-compile "${packages[@]}"
}

# Both routes take these from PyPI: conda-forge lacks some, and lags on others.
install_python_packages() {
  local packages=(--requirement "$root/scripts/lib/python.txt")
  [[ $with_torch == OFF ]] || packages+=("sb3-contrib==2.9.*")
  say "installing Python packages with pip"
  quietly "$prefix/bin/python" -m pip install "${packages[@]}"
}

install_environment() {
  local tool
  [[ $with_torch == ON || $with_torch == OFF ]] || die "STONEZERO_TORCH must be ON or OFF"
  case ${STONEZERO_INSTALLER:-auto} in
    auto) if tool=$(conda_tool); then install_with_conda "$tool"; else install_with_pip; fi ;;
    conda)
      tool=$(conda_tool) || die "STONEZERO_INSTALLER=conda needs micromamba, mamba or conda"
      install_with_conda "$tool"
      ;;
    pip) install_with_pip ;;
    *) die "STONEZERO_INSTALLER must be auto, conda or pip" ;;
  esac
  install_python_packages
}
