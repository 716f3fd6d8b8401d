# Reads the STONEZERO_* variables, refusing a bad one before anything is changed. See common.sh.
# shellcheck disable=SC2034,SC2154

case ${STONEZERO_TORCH:-ON} in
  [Oo][Nn]) with_torch=ON ;;
  [Oo][Ff][Ff]) with_torch=OFF ;;
  *) die "STONEZERO_TORCH must be ON or OFF, not '$STONEZERO_TORCH'" ;;
esac

installer=${STONEZERO_INSTALLER:-auto}
case $installer in
  auto | conda | pip | offline) ;;
  *) die "STONEZERO_INSTALLER must be auto, conda, pip or offline, not '$installer'" ;;
esac

[[ ${CMAKE_BUILD_PARALLEL_LEVEL:-1} =~ ^[1-9][0-9]*$ ]] ||
  die "CMAKE_BUILD_PARALLEL_LEVEL must be 1 or more, not '$CMAKE_BUILD_PARALLEL_LEVEL'"

for variable in "${!STONEZERO_@}"; do
  case ${variable#STONEZERO_} in
    TORCH | INSTALLER | WORK_DIR | INTERPRETER | KERNELS | PRECISION | COMMAND | CACHE_DIR | WEB_DIR) ;;
    *) say "warning: $variable has no effect on the scripts; docs/building.md lists their settings" ;;
  esac
done

work=$root/.stonezero
# conda's compiler cannot run from a path with a space in it.
[[ $root != *" "* ]] || work=${XDG_CACHE_HOME:-$HOME/.cache}/stonezero/$(cksum <<<"$root" | cut -d " " -f 1)
if [[ -n ${STONEZERO_WORK_DIR:-} ]]; then
  # One spelling for each folder, since an installation is tied to its path.
  work=$(mkdir -p -- "$STONEZERO_WORK_DIR" && cd -- "$STONEZERO_WORK_DIR" && pwd -P) ||
    die "STONEZERO_WORK_DIR must be a folder, and $STONEZERO_WORK_DIR cannot be one"
  export STONEZERO_WORK_DIR=$work
fi
prefix=$work/env
build=$work/build
pack=$root/offline
interpreter=${STONEZERO_INTERPRETER:-$prefix/bin/python}

need_torch() { [[ $with_torch == ON ]] || die "this needs LibTorch, and STONEZERO_TORCH is $with_torch"; }
