#!/bin/sh
# Stands in for git, and kills the teamctl under test just before or just after call $KILL_AT.
# Only calls whose arguments hold $KILL_AMONG are counted.

PATH=${PATH#*:}
case $* in
*"$KILL_AMONG"*) ;;
*) exec git "$@" ;;
esac
echo >>"$HOME/stage/git-calls"
count=0
while read -r _; do count=$((count + 1)); done <"$HOME/stage/git-calls"
[ "$count" = "$KILL_AT" ] || exec git "$@"

echo "git $*" >"$HOME/stage/killed-at"
[ "$KILL_WHEN" = before ] || git "$@"
kill -9 "$TEAMCTL_PID"
exit 1
