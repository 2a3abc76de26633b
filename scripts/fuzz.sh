#!/bin/sh
# Usage: fuzz.sh DURATION
# Runs each fuzz target in turn, since go test takes only one. What fails is kept in testdata/fuzz,
# where plain tests find it.
status=0
for file in $(git grep -l '^func Fuzz' -- '*_test.go'); do
  for target in $(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\).*/\1/p' "$file"); do
    go test "./$(dirname "$file")" -run '^$' -fuzz "^$target\$" -fuzztime "$1" -fuzzminimizetime 50x || status=1
  done
done
exit $status
