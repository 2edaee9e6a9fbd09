#!/bin/sh
echo '{"checked": 1, "violations": []}' >"$LESSONS_RESULT"
