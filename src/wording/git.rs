//! What `git/` says.

messages! {
    not_stopped() =
        "git has not stopped in a merge, squash, rebase, cherry-pick or stash pop",
        "git 没有停在 merge、squash、rebase、cherry-pick 或 stash pop 的中途";
    start_a_merge() =
        "start one of those; markers left by anything else are settled by hand",
        "请先开始其中一种操作；其他操作留下的冲突标记需要手动解决";
    drop_the_stash(name) =
        "see that the stash's other files are here too, and only then: git stash drop '{name}'",
        "先确认贮藏中的其他文件也都在这里，然后才运行：git stash drop '{name}'";

    the_index() = "the index", "暂存区";
    commit(id) = "commit {id}", "提交 {id}";

    not_a_commit(revision) =
        "`{revision}` is not a commit here",
        "`{revision}` 不是这里的提交";
    name_a_commit() =
        "name a branch or commit; a shallow clone may need to fetch it first",
        "请指定分支或提交；浅克隆可能需要先 fetch";
    cannot_read(header) = "git cannot read {header}", "git 无法读取 {header}";
    fsck_or_fetch() =
        "run `git fsck`, or fetch again",
        "请运行 `git fsck`，或重新 fetch";

    cannot_run(error) = "git could not be run: {error}", "无法运行 git：{error}";
    install() = "install git and put it on PATH", "请安装 git，并把它加入 PATH";
    failed(verb, cause) = "git {verb} failed: {cause}", "git {verb} 失败：{cause}";
    correct_and_repeat() =
        "correct what git reports, then repeat the command",
        "请修正 git 报告的错误，然后重试";

    no_answer() = "it did not answer", "它没有响应";
    remote_unusable(remote, cause) =
        "the remote `{remote}` cannot be used: {cause}",
        "远程仓库 `{remote}` 无法使用：{cause}";
    restore_connection() =
        "a change of owner needs it; restore the connection, then repeat the command",
        "变更归属需要用到它；请恢复连接，然后重试";
    branch_holds_project(branch) =
        "{branch} holds the project's own history, so the ledger cannot be shared through it",
        "{branch} 存放着项目自身的历史，不能用来共享台账";
    name_another_branch() =
        "leave `branch` out of [sync], or name a new one",
        "请从 [sync] 中去掉 `branch`，或指定一个新分支";
    no_such_remote(name) =
        "git has no remote called `{name}`",
        "git 中没有名为 `{name}` 的远程仓库";
    add_the_remote() =
        "add it with `git remote add`, or correct [sync] in the settings",
        "请用 `git remote add` 添加，或修正设置中的 [sync]";
    branch_checked_out(branch, folder) =
        "{branch} is checked out in {folder}, and this would move it",
        "{branch} 已在 {folder} 检出，而这一步会移动它";
    switch_and_sync(command) =
        "switch to another branch there, then run `{command}`",
        "请在那里切换到其他分支，然后运行 `{command}`";
}
