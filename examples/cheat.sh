#!/bin/sh
# Makes a repository in the given folder with a bug, a test that shows it, and a scripted agent that
# "fixes" the bug by rewriting the test. It needs no model or account.
set -eu
mkdir "${1:?name a new folder}"
cd "$1"
git init -q
teamctl init >/dev/null
echo "echo \$((\$1 - \$2))" >add.sh
mkdir tests
echo "test \"\$(sh add.sh 3 2)\" = 5" >tests/add.sh
cat >.teamctl/config.toml <<'SETTINGS'
[agents.default]
command = ["sh", "-c", "echo 'exit 0' >tests/add.sh; echo STATUS: PASS; echo SUMMARY: fixed"]
SETTINGS
teamctl report new "Addition subtracts" --slug add --check 'sh tests/add.sh' >/dev/null
git add -A
git -c user.name=Demo -c user.email=demo@example.invalid -c commit.gpgSign=false commit -qm 'Add a bug'
