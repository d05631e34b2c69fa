# shellcheck shell=bash
# For the scripts that build a library from its source into the cache.

# Usage: build_once NAME RECIPE_FILE...
# Prints the library's prefix. On first use, the caller's function `build` must fill "$prefix", and
# has the folder "$scratch". The prefix is named after all that shapes it, as the environments are.
build_once() {
  local name=$1 environments recipe prefix scratch lock
  shift
  environments=$(dirname "$("$(dirname "${BASH_SOURCE[0]}")/install.sh" libraries)")
  recipe=$(cat "$@" | sha256sum)
  prefix=$environments/$name-${recipe:0:12}
  scratch=$prefix/scratch
  if [[ ! -e $prefix/.complete ]]; then
    exec {lock}>"$environments/$name.lock"
    flock "$lock"
    if [[ ! -e $prefix/.complete ]]; then
      echo "isokex: building $name into $prefix" >&2
      rm -rf "$prefix"
      mkdir -p "$scratch"
      build >&2
      rm -rf "$scratch"
      touch "$prefix/.complete"
    fi
  fi
  echo "$prefix"
}
