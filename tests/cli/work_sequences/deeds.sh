# shellcheck shell=sh
# What workers and people do to files. $id is the issue, and $MAIN the main checkout.

stage=$HOME/stage

# Adds a line to a file, and sets $count to its number of lines.
tick() {
    echo >>"$1"
    count=0
    while read -r _; do count=$((count + 1)); done <"$1"
}

# Sets $token to a new one of this kind.
mint() {
    tick "$stage/minted-${id:?}"
    token=tk-$1-$id-$count-
}

# A token is listed only once it is written, since a kill may come between the two.
put() {
    mint "$1"
    mkdir -p "$(dirname "$2")"
    echo "$token" >>"$2" && echo "$token" >>"$stage/written"
}

put_aside() {
    for path; do
        [ -e "$path" ] || [ -L "$path" ] || continue
        tick "$stage/asides"
        mv "$path" "$HOME/aside/$count-${path##*/}"
    done
}

work() { put work "$id/code"; }
shared() { put shared shared; }
broken() { put work "$id/broken"; }
ignored() { put ignored "$id/debug.log"; }
ignored_in_main() { put ignored "$id/.env"; }
stray() { put stray "stray-$id"; }
stray_edit() { put stray "readme-$id"; }
main_edit() { put mine "$MAIN/notes"; }
commit() { work && git add "$id/code" && git commit -qm "Own commit" "$id/code"; }
commit_all() { work && git add -A && git commit -qm "Everything"; }
branch() { git switch -qc "feature-$id" && commit && work; }
detach() { git switch -q --detach && commit; }
kill_run() { work && kill -9 "$TEAMCTL_PID" && exit; }

# A visitor's new file is inside the scope, where only its timing tells it from work.
visit() {
    tick "$stage/visits-$id"
    put litter "$id/litter-$count"
}

nested() {
    put work "$id/web/index"
    (cd "$id/web" && git init -q && git add -A && git commit -qm Scaffold)
}

link() {
    mint link
    mkdir -p "$id"
    ln -s "$MAIN/cache" "$id/$token" && echo "$token" >>"$stage/written"
}

submodule_edit() { [ -e lib/.git ] && put submodule lib/code; }
submodule_commit() { submodule_edit && git -C lib commit -qam "Own commit"; }

# What a worker does about a failed check or a conflict. It keeps both sides of the conflict.
mend() {
    if [ -f "$id/broken" ]; then
        cat "$id/broken" >>"$id/code" && rm "$id/broken"
    fi
    if grep -q '^<<<' shared; then
        awk '/^tk-|^start/ && !seen[$0]++' shared >"$stage/shared-$id"
        cp "$stage/shared-$id" shared
    fi
}

# What a worker does about files that `resolve` refused.
withdraw() {
    put_aside "stray-$id" "scribble-$id" "$id"/tk-link-*
    if grep -q tk-stray "readme-$id"; then
        put_aside "readme-$id"
        echo start >"readme-$id"
    fi
}

# The agent of `run`. Its first call does the deeds that were planned for it.
agent() {
    id=${TEAMCTL_ISSUE#issue-}
    cat >/dev/null
    echo >>"$stage/calls-$id"
    mend
    if mv "$stage/plan-$id" "$stage/begun-$id" 2>/dev/null; then
        eval "$(cat "$stage/begun-$id")"
    else
        work
    fi
    printf 'STATUS: PASS\nSUMMARY: done\n'
}

# It leaves a file behind, and rejects where that was planned.
reviewer() {
    id=${TEAMCTL_ISSUE#issue-}
    cat >/dev/null
    visit
    if rm "$stage/reject-$id" 2>/dev/null; then
        printf 'STATUS: FAIL\nSUMMARY: add a line\n'
    else
        printf 'STATUS: PASS\nSUMMARY: fine\n'
    fi
}
