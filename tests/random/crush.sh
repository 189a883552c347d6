#!/bin/sh
# Runs all 96 tests of Crush on every core, and sums them up. A layout takes about half an hour of CPU time.
# usage: crush.sh PROGRAM [paths] [seeds]
# shellcheck disable=SC2016 # the inner shell expands these
set -eu
program=$1
shift
[ $# -gt 0 ] || set -- paths seeds
for layout; do
    seq -f "$layout %g" 96
done | xargs -P "$(nproc)" -L 1 sh -c '"$0" "$1" "$2" "$2" | grep ^p-value' "$program" |
    awk -v wanted="$*" '
        !(($3, $4) in seen) { seen[$3, $4]; tests[$3]++ }
        { values[$3]++; count[$3, $2]++ }
        $2 != "passed" { print; fflush() }
        END {
            for (i = split(wanted, layouts); i > 0; i--) {
                layout = layouts[i]
                printf "%s: %d of 96 tests ran; of %d p-values, %d are suspect and %d failed\n",
                    layout, tests[layout], values[layout], count[layout, "suspect"], count[layout, "FAILED"]
                status = status || tests[layout] != 96 || count[layout, "FAILED"] > 0
            }
            exit status
        }'
