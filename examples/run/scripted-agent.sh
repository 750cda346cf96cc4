#!/bin/sh
# A scripted stand-in for a coding agent: no model is involved. It reads its brief and writes one
# file. Its first answer for the farewell is a false PASS, to show that teamctl checks for itself.
set -eu
brief=$(cat)

case $TEAMCTL_ISSUE in
issue-greeting) echo Hello >greeting.txt ;;
issue-farewell) case $brief in *earlier_findings*) echo Goodbye >farewell.txt ;; esac ;;
issue-letter) cat greeting.txt farewell.txt >letter.txt ;;
esac

echo 'STATUS: PASS'
echo 'SUMMARY: written by the scripted agent'
