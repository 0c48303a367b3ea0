#!/bin/sh
# Fuzzes each target for 10 seconds, and for a minute in all if it tried few inputs in those. `make stress` calls it.
set -eu
cd "$(dirname "$0")/.."
few=20000

# fuzz PACKAGE TARGET TIME prints how many inputs it tried.
fuzz() {
  # By default Go spends up to a minute on shrinking each input that reaches new code, and tries no other meanwhile.
  repeats=2
  until output=$(go test "$1" -run '^$' -fuzz "^$2\$" -fuzztime "$3" -fuzzminimizetime 20x 2>&1); do
    echo "$output" >&2
    # Go 1.26 now and then takes the end of -fuzztime for a failure: https://go.dev/issue/75804
    # An input that does fail is saved as a seed, so it would fail the next run too.
    if [ "$repeats" -eq 0 ] || ! echo "$output" | grep -qx ' *context deadline exceeded'; then
      return 1
    fi
    repeats=$((repeats - 1))
  done
  echo "$output" | sed -n 's/.* execs: \([0-9]*\) .*/\1/p' | tail -n 1
}

git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ target; do
  package=./${file%/*}
  seconds=10
  inputs=$(fuzz "$package" "$target" 10s)
  if [ "${inputs:-0}" -lt "$few" ]; then
    seconds=60
    more=$(fuzz "$package" "$target" 50s)
    inputs=$((${inputs:-0} + ${more:-0}))
  fi
  echo "ok  $package $target: $inputs inputs in $seconds s"
done
