#!/bin/sh
# A check for `lessons enforce`: every CSV file under exports/ has a row below its header.
#
# It runs in the workspace's root, and reports by writing one JSON object to $LESSONS_RESULT.
set -eu

checked=0
violations=
for file in exports/*.csv; do
    [ -f "$file" ] || continue
    checked=$((checked + 1))
    if ! tail -n +2 "$file" | grep -q '[^[:space:],]'; then
        name=$(printf '%s' "$file" | tr -d '[:cntrl:]' | sed 's/["\\]/\\&/g')
        violations="$violations${violations:+, }\"$name has no row below its header\""
    fi
done

# Having checked nothing proves nothing, unless the report says why there was nothing to check.
skipped=
[ "$checked" -gt 0 ] || skipped=', "skipped": "exports/ holds no CSV file"'

printf '{"checked": %d, "violations": [%s]%s}\n' "$checked" "$violations" "$skipped" >"${LESSONS_RESULT:-/dev/stdout}"
[ -z "$violations" ]
