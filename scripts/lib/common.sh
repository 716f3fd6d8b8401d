# Sourced by every script: installs and builds what is missing, speaking on standard error only.
# Written for bash 3.2, which macOS has. docs/building.md describes the settings.

# The next file opened would take a closed stream's number, and get what is written to the stream.
{ true 3>&2 && [[ ! /dev/fd/2 -ef $0 ]]; } || exec 2>/dev/null # bash may have left the script there
{ true 3>&1; } 2>/dev/null || exec >/dev/null
{ true 3<&0; } 2>/dev/null || exec </dev/null

say() { echo "stonezero: $*" >&2 || true; }

holds_lock=
die() {
  say "error: $*"
  [[ -z $holds_lock ]] || lock_operation -u
  exit 1
}

unset CDPATH # or cd may go elsewhere, and print where
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# shellcheck source=scripts/lib/settings.sh
source "$root/scripts/lib/settings.sh"
# shellcheck source=scripts/lib/install.sh
source "$root/scripts/lib/install.sh"

# Runs a command into the log, and shows the end of its output only if it fails.
quietly() {
  local log=$work/setup.log start
  printf '\n$ %s\n' "$*" >>"$log" || die "cannot write to $log"
  start=$(wc -c <"$log")
  "$@" >>"$log" 2>&1 </dev/null && return
  tail -c "+$((start + 1))" "$log" | tail -n 150 >&2 || true # a failed download takes 120
  die "set-up failed; all the output is in $log${failure_advice:+. $failure_advice}"
}

# The same for a download, which shows its own progress on a terminal.
with_progress() {
  if [[ -t 2 ]]; then "$@" >&2 </dev/null || die "set-up failed. $failure_advice"; else quietly "$@"; fi
}

# flock(2) on descriptor 9: -x waits for the lock, -n takes it only if it is free, -u frees it.
lock_operation() {
  if command -v flock >/dev/null; then
    flock "$1" 9
  else # macOS
    perl -MFcntl=:flock -e 'open(my $file, ">>&=", 9);
      exit !flock($file, {-x => LOCK_EX, -n => LOCK_EX | LOCK_NB, -u => LOCK_UN}->{$ARGV[0]})' -- "$1"
  fi
}

# Runs a command while no other script is setting up. What it starts shares the lock, so after a kill
# the lock lasts just as long as any of that still runs.
locked() {
  local lock=$work/setup.lock
  [[ $work != *" "* ]] || die "set STONEZERO_WORK_DIR to a path without spaces, not $work"
  # Set-up deletes folders in here, so it never adopts one that holds other files.
  [[ -z $(ls -A "$work" 2>/dev/null) || -e $work/stonezero.mark ]] ||
    die "$work holds other files; set STONEZERO_WORK_DIR to a new or empty folder"
  { mkdir -p "$work" && touch "$work/stonezero.mark" "$lock"; } ||
    die "cannot write in $work; set STONEZERO_WORK_DIR to another folder"
  exec 9>>"$lock"
  if ! lock_operation -n; then
    say "waiting for another set-up, which holds $lock"
    lock_operation -x || die "cannot lock $lock; set STONEZERO_WORK_DIR to another disk"
  fi
  holds_lock=yes
  "$@"
  holds_lock=
  lock_operation -u # a daemon that it started, such as a compiler cache's, must not keep it
  exec 9>&-
}

# A stamp file holds the text of what was last set up.
stamped() { [[ -f $1 && $(<"$1") == "$2" ]]; }

environment_stamp() { echo "$prefix $with_torch $(cat "$root"/scripts/lib/{install.sh,conda.txt,pip.txt,python.txt,tests.txt} | cksum)"; }

pack_stamp() { cat "$pack/contents.txt" "$root/scripts/lib/offline.py" | cksum; }

environment_is_current() {
  stamped "$work/env.stamp" "$(environment_stamp)" &&
    { [[ $installer == auto ]] || installed_by "$installer"; } &&
    { ! installed_by offline || [[ ! -f $pack/contents.txt ]] || stamped "$prefix/pack.stamp" "$(pack_stamp)"; }
}

update_environment() {
  ! environment_is_current || return 0
  local route
  choose_route # before anything is deleted, since it may refuse
  rm -rf "$work/env.stamp" "$prefix" "$build"
  install_environment
  echo "$route $prefix" >"$work/env.route"
  environment_stamp >"$work/env.stamp"
}

# need_packages MODULE...: names, before any build, those that an offline machine lacks.
need_packages() {
  environment_is_current || locked update_environment
  ! installed_by offline || "$prefix/bin/python" "$root/scripts/lib/offline.py" need "$@"
}

# The trainer joins the build once LibTorch is there.
has_trainer() { if [[ $with_torch == ON ]] && has_parts torch; then echo ON; else echo OFF; fi; }

up_to_date() {
  environment_is_current && has_parts "$parts" && stamped "$build/stamp" "$root" &&
    stamped "$build/trainer" "$(has_trainer)" &&
    [[ $("$prefix/bin/ninja" -C "$build" -n "$@" 2>&1) == *"no work to do"* ]]
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local options=(-DCMAKE_MAKE_PROGRAM="$prefix/bin/ninja" -DPython_EXECUTABLE="$prefix/bin/python"
    -DCMAKE_PREFIX_PATH="$prefix;$("$prefix/bin/python" -m pybind11 --cmakedir)"
    -DSTONEZERO_TORCH="$(has_trainer)" -DSTONEZERO_PYTHON=ON -DSTONEZERO_DOWNLOAD_DIR="$work/downloads")
  # conda-forge's libraries need a C++ library as new as its own compiler's.
  local compiler option
  compiler=$prefix/bin/$(uname -m)-conda-linux-gnu-g++
  if [[ -x $compiler ]]; then
    options+=(-DCMAKE_CXX_COMPILER="$compiler")
    [[ -z ${CXX:-} ]] || say "warning: the conda route has its own compiler; to use CXX, set STONEZERO_INSTALLER=pip"
  fi
  if installed_by offline; then
    options+=(--no-warn-unused-cli)
    while read -r option; do options+=("$option"); done <"$prefix/cmake-options.txt"
  fi
  quietly "$prefix/bin/cmake" -S "$root" -B "$1" -G Ninja "${options[@]}" "${@:2}"
}

# run_ninja FOLDER [TARGET...]
run_ninja() {
  "$prefix/bin/ninja" -C "$1" ${CMAKE_BUILD_PARALLEL_LEVEL:+-j "$CMAKE_BUILD_PARALLEL_LEVEL"} "${@:2}"
}

bring_up_to_date() {
  update_environment
  install_parts
  stamped "$build/stamp" "$root" || rm -rf "$build"
  if ! stamped "$build/trainer" "$(has_trainer)"; then
    configure "$build"
    echo "$root" >"$build/stamp"
    has_trainer >"$build/trainer"
  fi
  up_to_date "$@" && return
  say "building (a few minutes the first time)"
  run_ninja "$build" "$@" >&2 </dev/null || die "the build failed"
}

# side_build NAME TARGET CMAKE_OPTION...: builds with other flags in $work/NAME, for a sanitizer.
side_build() {
  configure "$work/$1" -DSTONEZERO_PYTHON=OFF -DCMAKE_CXX_FLAGS_RELEASE="-O1 -g1" "${@:3}"
  say "building in $work/$1"
  quietly run_ninja "$work/$1" "$2"
}

# pip's torch keeps CUDA's libraries in nvidia/*/lib, beside it. NVRTC opens its builtins by name
# alone, so without a CUDA toolkit it finds them only on the library path.
add_cuda_libraries() {
  local torch folder
  torch=$(sed -n 's/^LibTorch_torch:FILEPATH=//p' "$build/CMakeCache.txt")
  [[ $torch == */torch/lib/* ]] || return 0
  for folder in "${torch%/torch/lib/*}"/nvidia/*/lib; do
    [[ ! -d $folder || :${LD_LIBRARY_PATH:-}: == *":$folder:"* ]] ||
      export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  done
}

# Game files need a compiler. The machine's own may be absent, or older than GCC 11.
offer_compiler() {
  [[ -z ${CXX:-} ]] || return 0
  local probe=$'#if !__has_include(<span>) || (!__clang__ && __GNUC__ < 11)\n#error\n#endif'
  ! c++ -std=c++20 -E -xc++ - <<<"$probe" >/dev/null 2>&1 || return 0
  CXX=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt")
  export CXX
}

# Installs $parts, and makes the given build targets current and ready to run.
prepare() {
  up_to_date "$@" || locked bring_up_to_date "$@"
  add_cuda_libraries
  offer_compiler
  export STONEZERO_WEB_DIR=${STONEZERO_WEB_DIR:-$work/web}
  # Packages are installed without bytecode, so every start would compile them again if none is kept.
  unset PYTHONDONTWRITEBYTECODE
  export PYTHONPYCACHEPREFIX=${PYTHONPYCACHEPREFIX:-$work/pycache}
}
