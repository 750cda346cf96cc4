//! What `sharing/` says.

messages! {
    // `merge`
    settle_others_first(path, command) =
        "settle the other conflicts, such as {path}; then {command}",
        "先解决 {path} 等其他冲突，然后 {command}";
    edited_among_markers(path, aside) =
        "{path} was edited among its conflict markers; that version is kept in {aside}",
        "{path} 在带有冲突标记时被编辑过；那个版本保存在 {aside}";

    // `sync`, and writes that are pushed
    branch_is_busy() =
        "other clones kept moving the shared branch first",
        "其他克隆总是抢先更新共享分支";
    repeat_it() = "repeat the command", "请重新执行该命令";
    no_remote() =
        "no remote is set, so there is nothing to sync with",
        "没有设置远程仓库，因此无从同步";
    set_a_remote() =
        "put `[sync]` with `remote = \"origin\"` in .teamctl/config.toml",
        "请在 .teamctl/config.toml 中加入 `[sync]` 和 `remote = \"origin\"`";
    hand_edit_is_back(key, command) =
        "{key} was as it had been before a hand edit, which is now back; to undo that edit, repeat yours and run `{command}`",
        "{key} 曾退回到一次手工编辑之前的样子，现已恢复那次编辑；若确实要撤销它，请再改一次，然后运行 `{command}`";
    branch_is_missing(name) =
        "the ledger is on the branch {name}, which this clone does not have",
        "台账在分支 {name} 上，而这个克隆没有该分支";
    fetch_the_branch(name) =
        "git fetch origin {name}:{name}; if that fails, whoever made it runs: git push origin {name}",
        "git fetch origin {name}:{name}；如果失败，请创建它的人运行：git push origin {name}";
    may_be_behind(error) = "this clone may be behind: {error}", "这个克隆可能已经落后：{error}";
    written_here_only(command, error) =
        "written here only, until the next `{command}`: {error}",
        "只写入了本地，下次 `{command}` 时才会共享：{error}";
    id_was_taken(old, new) =
        "another clone had taken the id {old}, so the one made here is now {new}",
        "另一个克隆已占用 id {old}，因此这里创建的报告改名为 {new}";
    repeat_with_id() =
        "repeat the command with the id that you mean",
        "请用你要指的那个 id 重新执行该命令";
    holder_is_unknown(id) =
        "the remote's {id} cannot be read, so nobody can tell who holds it",
        "远程的 {id} 无法读取，因此无从得知它的持有者";
    correct_the_remote(branch, command) =
        "correct it on the branch {branch}, or run `{command}` in the clone that is right",
        "请在分支 {branch} 上改正它，或在内容正确的克隆里运行 `{command}`";
    remote_is_unreadable(key, command) =
        "the remote's {key} cannot be read, and is left as it is; `{command}` replaces it",
        "远程的 {key} 无法读取，已保持原样；`{command}` 可以替换它";
    not_shared_until_valid(key, command) =
        "{key} is not shared until `{command}` passes it",
        "{key} 要通过 `{command}` 之后才会共享";
}
