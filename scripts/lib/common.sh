# Sourced by every script: installs and builds what is missing, speaking on standard error only.
# Written for bash 3.2, which macOS has. docs/building.md describes the settings.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
work=$root/.stonezero
# conda's compiler cannot run from a path with a space in it.
[[ $root != *" "* ]] || work=${XDG_CACHE_HOME:-$HOME/.cache}/stonezero/$(cksum <<<"$root" | cut -d " " -f 1)
work=${STONEZERO_WORK_DIR:-$work}
[[ $work == /* ]] || work=$PWD/$work
prefix=$work/env
build=$work/build
with_torch=${STONEZERO_TORCH:-ON}

# shellcheck source=scripts/lib/install.sh
source "$root/scripts/lib/install.sh"

say() { echo "stonezero: $*" >&2; }

die() {
  say "error: $*"
  exit 1
}

# Runs a command into a log, and shows the log's end only if it fails.
quietly() {
  "$@" >"$work/setup.log" 2>&1 </dev/null && return
  tail -n 30 "$work/setup.log" >&2
  die "set-up failed; all the output is in $work/setup.log"
}

# Runs a command while no other script is setting up. A dead owner's lock is taken over.
locked() {
  local lock=$work/lock owner misses=0 announced=
  [[ $work != *" "* ]] || die "set STONEZERO_WORK_DIR to a path without spaces, not $work"
  # Set-up deletes folders in here, so it never adopts one that holds other files.
  [[ -e $work/stonezero.mark || -z $(ls -A "$work" 2>/dev/null) ]] ||
    die "$work holds other files; set STONEZERO_WORK_DIR to a new or empty folder"
  mkdir -p "$work"
  touch "$work/stonezero.mark"
  until ln -s "$$" "$lock" 2>/dev/null; do
    if ! owner=$(readlink "$lock"); then
      ((++misses < 100)) || die "cannot create the link $lock; set STONEZERO_WORK_DIR to another disk"
      continue
    fi
    if kill -0 "$owner" 2>/dev/null; then
      [[ -n $announced ]] || say "waiting for process $owner, which holds $lock"
      announced=yes
      sleep 0.2
    else
      rm -f "$lock"
    fi
  done
  trap 'rm -f "$work/lock"' EXIT
  "$@"
  rm -f "$lock"
  trap - EXIT
}

# A stamp file holds the text of what was last set up.
stamped() { [[ -f $1 && $(<"$1") == "$2" ]]; }

environment_stamp() { echo "$prefix $with_torch $(cat "$root"/scripts/lib/{install.sh,conda.txt,pip.txt,python.txt} | cksum)"; }

up_to_date() {
  stamped "$work/env.stamp" "$(environment_stamp)" && stamped "$build/stamp" "$root" &&
    [[ $("$prefix/bin/ninja" -C "$build" -n "$@" 2>&1) == *"no work to do"* ]]
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local options=(-DCMAKE_MAKE_PROGRAM="$prefix/bin/ninja" -DPython_EXECUTABLE="$prefix/bin/python"
    -DCMAKE_PREFIX_PATH="$prefix;$("$prefix/bin/python" -m pybind11 --cmakedir)"
    -DSTONEZERO_TORCH="$with_torch" -DSTONEZERO_PYTHON=ON -DSTONEZERO_DOWNLOAD_DIR="$work/downloads")
  # conda-forge's libraries need a C++ library as new as its own compiler's.
  local compiler
  compiler=$prefix/bin/$(uname -m)-conda-linux-gnu-g++
  [[ ! -x $compiler ]] || options+=(-DCMAKE_CXX_COMPILER="$compiler")
  quietly "$prefix/bin/cmake" -S "$root" -B "$1" -G Ninja "${options[@]}" "${@:2}"
}

# One job for each core, but no more than memory holds: a LibTorch file takes over a gigabyte.
build_jobs() {
  "$prefix/bin/python" -c 'import os
memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
print(max(1, min(os.cpu_count() or 1, memory // 1_500_000_000)))'
}

bring_up_to_date() {
  if ! stamped "$work/env.stamp" "$(environment_stamp)"; then
    rm -rf "$work/env.stamp" "$prefix" "$build"
    install_environment
    environment_stamp >"$work/env.stamp"
  fi
  if ! stamped "$build/stamp" "$root"; then
    rm -rf "$build"
    configure "$build"
    echo "$root" >"$build/stamp"
  fi
  up_to_date "$@" && return
  say "building (a few minutes the first time)"
  "$prefix/bin/ninja" -C "$build" -j "$(build_jobs)" "$@" >&2 </dev/null || die "the build failed"
}

# side_build NAME TARGET CMAKE_OPTION...: builds with other flags in $work/NAME, for a sanitizer.
side_build() {
  configure "$work/$1" -DSTONEZERO_PYTHON=OFF -DCMAKE_CXX_FLAGS_RELEASE="-O1 -g1" "${@:3}"
  say "building in $work/$1"
  quietly "$prefix/bin/ninja" -C "$work/$1" -j "$(build_jobs)" "$2"
}

# Makes the given build targets current.
prepare() { up_to_date "$@" || locked bring_up_to_date "$@"; }
