#!/bin/sh
# Builds teamctl, then walks one bug from report to archive in a scratch folder.
# Set TEAMCTL to a binary to skip the build.
set -eu

if [ -z "${TEAMCTL:-}" ]; then
    project=$(cd "$(dirname "$0")/.." && pwd)
    cargo build --locked --manifest-path "$project/Cargo.toml" --target-dir "$project/target"
    TEAMCTL=$project/target/debug/teamctl
fi
unset TEAMCTL_ROOT TEAMCTL_ROLE TEAMCTL_AGENT TEAMCTL_THREAD CODEX_THREAD_ID CLAUDE_CODE_SESSION_ID
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

say() { printf '\n# %s\n' "$1"; }
show() {
    printf '$ teamctl'
    for word; do
        case $word in *' '*) printf ' "%s"' "$word" ;; *) printf ' %s' "$word" ;; esac
    done
    echo
    "$TEAMCTL" "$@"
}

git init -q
echo 'Helo, world' >greeting.txt
show init

say 'A tester finds a bug, and files it instead of fixing it.'
show report new 'Greeting is misspelled' --slug greeting --suggest dev \
    --scope greeting.txt --check 'grep Hello greeting.txt' --as test

say 'A developer claims it. A second one is turned away.'
show report claim --next --as dev --agent dev-1
show report claim greeting --as dev --agent dev-2 2>&1 || echo "(exit $?)"

say 'The developer fixes it, and teamctl runs the check itself.'
echo 'Hello, world' >greeting.txt
show report resolve greeting@2 --result 'Added the missing letter' --run-checks --as dev --agent dev-1

say 'The tester comes back in a fresh thread that knows nothing.'
show resume --as test --thread fresh-thread
show report verify greeting@3 --pass --run-checks --as test --thread fresh-thread

say 'The round closes.'
show report archive --all
show validate
