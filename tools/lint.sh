#!/usr/bin/env bash
# Usage: tools/lint.sh [--fix] [CHECK]...
#        tools/lint.sh --list
# Runs the named checks, or all of them. --fix rewrites the formatting, and leaves out the checks
# that can fix nothing.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
checkers=(type-names buf buf-breaking shellcheck mypy clang-tidy)
formatters=(clang-format buildifier ruff gofmt)

fix=false
case ${1-} in
  --list) printf '%s\n' "${formatters[@]}" "${checkers[@]}" && exit ;;
  --fix) fix=true && shift ;;
esac
if (($# == 0)); then
  set -- "${formatters[@]}"
  $fix || set -- "$@" "${checkers[@]}"
fi

tools=$(tools/env/install.sh tools)/bin
libraries=$(tools/env/install.sh libraries)/bin

# Usage: on_files PATHSPEC... -- COMMAND...
# Runs the command on the matching files that git tracks or would track.
on_files() {
  local pathspecs=() files=() file
  while [[ $1 != -- ]]; do
    pathspecs+=("$1")
    shift
  done
  shift
  while IFS= read -r -d '' file; do
    if [[ -f $file ]]; then files+=("$file"); fi
  done < <(git ls-files -z --cached --others --exclude-standard -- "${pathspecs[@]}")
  if ((${#files[@]} == 0)); then
    echo "lint: git lists no file for ${pathspecs[*]}" >&2
    return 1
  fi
  "$@" "${files[@]}"
}

# Given two types of one name in one namespace, the linker would silently keep either's inline
# functions for both.
check_type_names() {
  local namespace pathspecs names twice
  for namespace in 'core/ctidh/*.h' 'core/sidh/*.h' 'cli/*.h' \
    '*.h :!benchmarks/ :!cli/ :!core/ctidh/ :!core/sidh/ :!tests/'; do
    read -ra pathspecs <<<"$namespace"
    names=$(on_files "${pathspecs[@]}" -- \
      grep -hoP '^(struct|class|enum class) \K\w+(?=[ {])') || return
    twice=$(sort <<<"$names" | uniq --repeated)
    [[ -z $twice ]] || { echo "lint: two types are called" "$twice" >&2 && return 1; }
  done
}

check_gofmt() {
  local gofmt unformatted
  gofmt=$(tools/env/install.sh go)/bin/gofmt || return
  if $fix; then on_files '*.go' -- "$gofmt" -w || return; fi
  unformatted=$(on_files '*.go' -- "$gofmt" -d) && [[ -z $unformatted ]] && return
  echo "$unformatted"
  return 1
}

run() {
  local mode
  case $1 in
    clang-format)
      if $fix; then mode=(-i); else mode=(--dry-run --Werror); fi
      on_files '*.c' '*.cc' '*.h' -- "$libraries/clang-format" "${mode[@]}"
      ;;
    buildifier)
      if $fix; then mode=(-mode=fix); else mode=(-mode=check); fi
      # Bazel 7 has its rules built in, and cannot download the repositories that now hold them.
      local off=-native-cc-binary,-native-cc-library,-native-cc-test,-native-cc-toolchain
      off+=,-native-sh-binary,-native-sh-test
      on_files '*BUILD' '*WORKSPACE' '*.bzl' -- "$tools/buildifier" "${mode[@]}" -lint=warn \
        -warnings="$off,-function-docstring-args,-function-docstring-return"
      ;;
    ruff)
      if $fix; then
        on_files '*.py' -- "$tools/ruff" check --quiet --fix-only &&
          on_files '*.py' -- "$tools/ruff" format --quiet
      else
        on_files '*.py' -- "$tools/ruff" check --quiet &&
          on_files '*.py' -- "$tools/ruff" format --quiet --diff
      fi
      ;;
    gofmt) check_gofmt ;;
    type-names) check_type_names ;;
    buf) "$tools/buf" lint ;;
    buf-breaking) tests/release/contract_test.sh "$tools/buf" ;;
    shellcheck) on_files '*.sh' '*.sh.tpl' bazelw '.ci/*' -- "$tools/shellcheck" ;;
    mypy) on_files '*.py' ':!tests/' ':!*_test.py' -- "$tools/mypy" --no-error-summary ;;
    clang-tidy) "$tools/python3" tools/clang_tidy.py "$libraries/clang-tidy" ;;
    *) echo "lint: no check is called '$1'; see --list" >&2 && return 2 ;;
  esac
}

status=0
for check in "$@"; do
  run "$check" || { echo "lint: $check failed" >&2 && status=1; }
done
exit "$status"
