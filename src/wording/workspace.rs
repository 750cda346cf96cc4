//! What `workspace/` says, and the commands that are built on it.

messages! {
    // Running checks
    no_checks(id) = "{id} has no checks to run", "{id} 没有可运行的检查";
    give_evidence() = "give --run CMD or --evidence TEXT", "请提供 --run CMD 或 --evidence TEXT";
    would_run(command) = "would run: {command}", "将运行：{command}";
    running(command) = "running: {command}", "正在运行：{command}";
    check_failed(command, ending, shown) =
        "`{command}` failed ({ending}), so nothing was written{shown}",
        "`{command}` 失败（{ending}），因此没有写入任何内容{shown}";
    failure_finding(command, ending, log) =
        "`{command}` failed ({ending}); its output is in {log}",
        "`{command}` 失败（{ending}）；输出在 {log}";
    fix_and_repeat(log) =
        "fix it and repeat the command; the whole log is {log}",
        "请修复后重新执行该命令；完整日志在 {log}";

    // What has changed
    not_a_checkout() =
        "this project is not a git checkout, so its changes cannot be seen",
        "这个项目不是 git 检出目录，因此看不到它的改动";
    init_or_name_changes() =
        "run `git init`, or name them to resolve with --changed",
        "请运行 `git init`，或在 resolve 时用 --changed 列出改动";
    held_file(path, holder) = "{path} (held by {holder})", "{path}（由 {holder} 占用）";
    ignored_file(path) = "{path} (ignored by git)", "{path}（被 git 忽略）";
    prepared_file(path) = "{path} (made by `copy` or `setup`)", "{path}（由 `copy` 或 `setup` 生成）";
    bad_name(path) = "{path} (its name is not UTF-8)", "{path}（文件名不是 UTF-8）";
    hidden_edit(path) = "{path} (git was told to overlook its changes)", "{path}（git 被设为忽略其改动）";
    link_that_leaves(path) = "{path} (a link that leaves the project)", "{path}（指向项目之外的链接）";
    edited_submodule(path) =
        "{path} (a submodule with changes that its remote lacks)",
        "{path}（子模块中有远程仓库没有的改动）";
    needs_filter(path) =
        "{path} needs a git filter, and nothing may be run from here",
        "{path} 需要 git 过滤器，而这里不能运行任何命令";
    use_the_cli() = "take this step on the command line", "请在命令行中执行这一步";
    no_such_worktree(path) = "{path} is no worktree of this repository", "{path} 不是本仓库的工作树";
    name_a_worktree() = "give a folder that `git worktree list` shows", "请给出 `git worktree list` 列出的目录";

    // Recording work
    outside_the_scope(files) = "these changes are outside the scope: {files}", "以下改动超出了范围：{files}";
    scope_excludes(files) = "the scope excludes these changed files: {files}", "以下被改动的文件已被范围排除：{files}";
    undo_or_name_yours(command) =
        "undo them; if they are not yours, name only your files with --changed; or have Main Thread widen the scope: {command}",
        "请撤销它们；如果不是你改的，请用 --changed 只列出你的文件；或请 Main Thread 扩大范围：{command}";
    undo_or_widen(command) =
        "undo them, or have Main Thread widen the scope: {command}",
        "请撤销它们，或请 Main Thread 扩大范围：{command}";
    name_yours_or_widen(command) =
        "they were committed with the work; name the work's files with --changed, or have Main Thread widen the scope: {command}",
        "它们与工作成果在同一个提交中；请用 --changed 列出属于这项工作的文件，或请 Main Thread 扩大范围：{command}";
    cannot_be_recorded(files) =
        "the work cannot be recorded with {files}",
        "工作成果无法记录，因为其中有 {files}";
    push_the_submodule() =
        "commit and push in the submodule first, or undo the changes there",
        "请先在子模块中提交并推送，或撤销那里的改动";
    markers_remain(files) = "conflict markers remain in {files}", "{files} 中仍有冲突标记";
    settle_the_markers() = "settle them, then repeat the command", "请解决冲突后重新执行该命令";
    takes_new_files(files) = "new files in the work: {files}", "工作成果中的新文件：{files}";
    not_in_the_work(files) = "not part of the work, and left as it is: {files}", "不属于工作成果，保持原样：{files}";
    recorded_from(folder) = "the work is what has changed in {folder}, and not here", "工作成果取自 {folder} 中的改动，而不是这里";
    worktree_is_gone(id) = "the worktree of {id} is gone", "{id} 的工作树已不存在";
    start_or_name(start) =
        "`{start}` makes it again; if the work is in this checkout, name its files with --changed",
        "`{start}` 会重新创建它；如果工作成果在当前检出中，请用 --changed 列出文件";
    nothing_changed_in(folder) = "nothing has changed in {folder}", "{folder} 中没有任何改动";
    strays_were_undone(files, patch) =
        "changes outside the scope were undone: {files}; they are kept in {patch}",
        "范围之外的改动已被撤销：{files}；这些改动保存在 {patch}";
    has_no_work(id) = "{id} has no work", "{id} 没有工作成果";

    // Worktrees
    no_commit() = "this needs a git repository with a commit", "这需要一个已有提交的 git 仓库";
    commit_first(claim) =
        "commit the project first; to work without that, use `{claim}`",
        "请先提交项目；若不提交而直接工作，请使用 `{claim}`";
    no_folder(folder, cause) = "worktrees cannot be made in {folder}: {cause}", "无法在 {folder} 中创建工作树：{cause}";
    choose_dir() =
        "set `dir` under [workspace] to a folder that you can write, or work without a worktree",
        "请把 [workspace] 下的 `dir` 设为可写的目录，或不使用工作树";
    folder_is_taken(folder) = "{folder} is in the way of a worktree", "{folder} 占用了工作树的位置";
    move_the_folder() = "move that folder, or set `dir` under [workspace]", "请移走该目录，或设置 [workspace] 下的 `dir`";
    setting_up(command) = "setup: {command}", "准备：{command}";
    work_in(folder) = "worktree: {folder}", "工作树：{folder}";
    worktree_is_kept(folder, files) =
        "{folder} is kept, for what only it has: {files}",
        "{folder} 已保留，因为只有它才有：{files}";
    work_is_saved(id, name) = "what was left of {id} is saved as {name}", "{id} 遗留的改动已保存为 {name}";

    // Verifying
    work_is_not_here(id) = "this clone does not have the work of {id}", "这个克隆中没有 {id} 的工作成果";
    fetch_the_work(name) =
        "fetch the branch that it was resolved on, or from the clone that resolved it: git fetch CLONE {name}:{name}",
        "请 fetch 解决它时所在的分支，或从解决它的克隆获取：git fetch CLONE {name}:{name}";
    verify_there(folder) = "repeat the command in {folder}", "请在 {folder} 中重新运行该命令";
    checking_in(folder) = "the work is not here, so it is checked in {folder}", "工作成果不在这里，因此在 {folder} 中检查";
    never_taken(files) = "files that a verifier adds are no part of the work: {files}", "验证者添加的文件不属于工作成果：{files}";
    touched_up(files) = "your changes are now part of the work: {files}", "你的改动已成为工作成果的一部分：{files}";
    see_workspace_settings() =
        "if it fails only in a fresh checkout, see `copy` and `setup` under [workspace]",
        "如果它只在全新的检出中失败，请查看 [workspace] 下的 `copy` 和 `setup`";
    once_merged(finding) = "in a fresh checkout, {finding}", "在全新的检出中，{finding}";
    stayed_behind(files) =
        "the worker's worktree also has these, which are no part of the work: {files}",
        "执行者的工作树中还有以下内容，它们不属于工作成果：{files}";

    // Landing
    conflicts(id, files) = "{id} conflicts with newer work in {files}", "{id} 与较新的改动在 {files} 中冲突";
    settle_conflicts(files) =
        "it conflicts with verified work in {files}; settle the markers that you find there",
        "它与已验证的工作在 {files} 中冲突；请解决那里的冲突标记";
    send_back(reopen, start) =
        "send it back with `{reopen}`, and `{start}` then puts the work on the newest code",
        "请用 `{reopen}` 退回，之后 `{start}` 会把工作成果放到最新的代码上";
    lands_after(id, other) = "{id} needs {other}, which has not landed", "{id} 依赖 {other}，而后者尚未合入";
    first(command) = "first: {command}", "请先运行：{command}";
    now_ignored(files) = "the work adds files that the main checkout ignores: {files}", "工作成果添加了主检出目录忽略的文件：{files}";
    hook_refused(log) = "a commit hook refused the work; its output is in {log}", "提交钩子拒绝了这项工作；输出在 {log}";
    not_on_a_branch() =
        "the main checkout is not on a branch, or git is in the middle of something there",
        "主检出目录不在任何分支上，或 git 正在那里执行某项操作";
    finish_and_switch() = "finish that, and switch to the branch that should get the work", "请先完成该操作，并切换到要接收工作成果的分支";
    would_overwrite(id, cause) = "{id} cannot be put on your branch: {cause}", "无法把 {id} 放到你的分支上：{cause}";
    you_have_changed(files) = "you have changed {files}", "你改动了 {files}";
    staged_is_saved(files, name) = "what was staged of {files} is saved as {name}", "{files} 原先暂存的内容已保存为 {name}";
    move_yours_away() = "commit, stash or move those files, then repeat the command", "请提交、贮藏或移走这些文件，然后重试";
    kept_changing(id) = "{id} or your branch changed while it was being checked", "检查期间，{id} 或你的分支发生了变化";
    repeat_later() = "repeat the command", "请重新执行该命令";
    not_on_the_branch(commit) = "{commit} is not on the main checkout's branch", "{commit} 不在主检出目录的分支上";
    name_its_commit() = "name the commit of that branch which has the work", "请指定该分支上包含这项工作的提交";
    run_lands_it() = "an agent of `run` does not land work", "`run` 调用的 Agent 不能合入工作成果";
    end_with_result() = "end with your result block", "请以结果块结束";
    had_landed(id, commit) = "{id} was already in {commit}", "{id} 已经在 {commit} 中";
    landed_as(handle, commit) = "landed {handle} as {commit}", "已合入 {handle}，提交为 {commit}";
    would_land(handle) = "would land {handle}", "将合入 {handle}";
    nothing_landed() = "nothing landed", "没有合入任何内容";
    ledger_commit(ids) = "Record {ids} in the ledger", "在台账中记录 {ids}";
    ledger_follows(commit) = "the ledger follows in {commit}", "台账随后提交为 {commit}";
    ledger_not_committed(cause) = "the ledger is not committed: {cause}", "台账未提交：{cause}";
    was_taken_back(id) = "the work of {id} has been undone in your files", "{id} 的工作成果已在你的文件中被撤销";
    was_in_commit(id, commit) =
        "the work of {id} was in {commit}, which your branch does not have",
        "{id} 的工作成果曾在 {commit} 中，而你的分支没有该提交";
    is_partly_in(id, commit) = "{commit} has only a part of the work of {id}", "{commit} 只包含 {id} 的部分工作成果";
    is_held_back(why, land) =
        "{why}, so it is left out; `{land}` lands it, and with `--at COMMIT` records it as landed",
        "{why}，因此略过；`{land}` 可将其合入，加上 `--at COMMIT` 则记为已合入";
    is_not_merged(id) = "the work of {id} is not merged into the main checkout", "{id} 的工作成果尚未合并到主检出目录";

    // The integration branch
    branch_is_checked_out(branch) =
        "{branch} is checked out, and run would move it",
        "{branch} 正处于检出状态，而 run 会移动它";
    switch_branch() =
        "switch to another branch, or set `branch` under [run]",
        "请切换到别的分支，或在 [run] 下设置 `branch`";
    merges_instead(branch) =
        "{branch} has commits that this run did not make, so your branch is merged into it and it is not rebuilt",
        "{branch} 上有并非本次运行产生的提交，因此不重建它，而是把你的分支合并进去";
    commits_conflict(branch) =
        "your commits conflict with the unmerged work on {branch}",
        "你的提交与 {branch} 上尚未合并的工作冲突";
    merge_it_first() =
        "merge that branch into yours, then run again",
        "请把该分支合并到你的分支，再重新运行";

    // Work that 0.1 left
    has_moved(id, folder) = "the worktree of {id} has moved to {folder}", "{id} 的工作树已移到 {folder}";
    took_edits(id, files) =
        "the work of {id} now has the edits that were waiting in its worktree: {files}",
        "{id} 的工作成果现已包含其工作树中尚未提交的修改：{files}";
    has_other_commits(branch) =
        "{branch} also has commits of no verified issue, which `land` does not take; merge it if you want them",
        "{branch} 上还有不属于任何已验证问题的提交，`land` 不会合入它们；如果需要，请合并该分支";
}
