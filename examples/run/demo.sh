#!/bin/sh
# Runs a three-task plan in a scratch repository with a scripted agent. It needs no model or account.
# It uses the teamctl on PATH, or the one that TEAMCTL names.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
teamctl=${TEAMCTL:-teamctl}
unset TEAMCTL_ROOT TEAMCTL_ROLE TEAMCTL_AGENT TEAMCTL_THREAD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/letters"
cd "$scratch/letters"

git init -q
"$teamctl" init
cp "$here/scripted-agent.sh" .
printf '[agents.default]\ncommand = ["sh", "scripted-agent.sh"]\n' >.teamctl/config.toml
git add -A
git -c user.name=Demo -c user.email=demo@example.invalid -c commit.gpgSign=false commit -qm 'Set up teamctl'

"$teamctl" plan "$here/plan.json"
"$teamctl" run --yes
git show teamctl/integration:letter.txt
"$teamctl" stats
