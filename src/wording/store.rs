//! What `store/` says.

messages! {
    files_went_backwards(command) =
        "ledger files went backwards, so the journal is used instead; go back with git, or write them with `{command}`",
        "台账文件发生了回退，因此改用写入日志；请用 git 切回去，或用 `{command}` 写回这些文件";
    no_ledger(root) = "there is no ledger in {root}", "{root} 中没有台账";
    no_ledger_in_main_checkout(root) =
        "there is no ledger in the main checkout, {root}",
        "主检出目录 {root} 中没有台账";
    ambiguous_title(title) = "more than one report has the title {title}", "标题为“{title}”的报告不止一份";
    use_one_id(ids) = "use one of their ids: {ids}", "请改用其中一个 id：{ids}";
    not_a_version(version) = "`{version}` is not a version", "`{version}` 不是版本号";
    write_a_version() = "write ID@3 or ID@latest", "请写成 ID@3 或 ID@latest";
    /// Stands between alternatives.
    or() = " or ", " 或 ";
    earlier_changes(count, command) = "({count} earlier changes: {command})", "（更早的 {count} 次改动：{command}）";
    repeat_if_it_holds(handle) =
        "if your change still holds, repeat it with {handle}",
        "如果你的改动仍然成立，请用 {handle} 重试";
    stop_or_repeat(holder, handle) =
        "it now belongs to {holder}, so an earlier holder should stop; otherwise, if your change still holds, repeat it with {handle}",
        "它现在归 {holder} 所有，先前的持有者应当停手；否则，如果你的改动仍然成立，请用 {handle} 重试";
    read_then_repeat(command, handle) =
        "read it with `{command}`, then repeat this with {handle}",
        "先用 `{command}` 阅读，再用 {handle} 重试";

    settings_are_older() =
        "the checked-out settings are older than those that share this ledger, which still hold",
        "检出的设置比共享此台账时的设置旧，后者仍然有效";

    exists_twice(id, first, second) =
        "{id} exists twice: {first} and {second}",
        "{id} 有两份：{first} 和 {second}";
    remove_wrong_copy(command) =
        "remove or rename the wrong copy, then run `{command}`",
        "请删除或重命名错误的那一份，然后运行 `{command}`";
    list_the_ids(command) =
        "list the ids with `{command}`",
        "用 `{command}` 列出各个 id";
    did_you_mean(ids) = "did you mean {ids}?", "是否想找 {ids}？";
    no_such_report(name) = "no report is called {name}", "没有名为 {name} 的报告";
    stale_version(id, version, had) =
        "{id} is at version {version}; you had {had}",
        "{id} 已是版本 {version}；你读到的是 {had}";
    version_required(id) =
        "this step needs the version of {id} that you read",
        "这一步需要你所读到的 {id} 的版本号";

    may_not_write() =
        "this process may not write there; in a sandbox, use teamctl's MCP tools or add the ledger's root to the writable folders (codex --add-dir)",
        "此进程无权写入该位置；在沙箱中，请使用 teamctl 的 MCP 工具，或把台账根目录加入可写目录（codex --add-dir）";
    free_disk_space() =
        "free some disk space, then repeat the command",
        "请释放一些磁盘空间，然后重试";
    check_that_path() = "check that path, then repeat the command", "请检查该路径，然后重试";
    symlink_not_followed() =
        "it is a symlink, which teamctl does not follow",
        "它是符号链接，teamctl 不会跟随";
    over_the_limit(mebibytes) =
        "it is over the limit of {mebibytes} MiB",
        "它超过了 {mebibytes} MiB 的上限";
    cannot_be_read(error) = "the file cannot be read: {error}", "文件无法读取：{error}";
    not_utf8() =
        "the file is not UTF-8 text; save it as UTF-8",
        "文件不是 UTF-8 文本；请另存为 UTF-8";
    symlink_not_written(path) =
        "{path} is a symlink, and teamctl writes through none",
        "{path} 是符号链接，teamctl 不会通过符号链接写入";
    replace_the_symlink() = "replace it with a real file or folder", "请把它换成真实的文件或目录";

    journal_was_damaged(folder, aside) =
        "the journal was damaged; it goes on from its last whole commit, and a copy is in {folder}/{aside}",
        "写入日志曾损坏；现从最后一次完整的提交继续，副本在 {folder}/{aside}";

    journal_is_damaged() = "the journal is damaged", "写入日志已损坏";

    written_by_newer(path) =
        "{path} was written by a newer teamctl",
        "{path} 由更新版本的 teamctl 写入";
    upgrade() = "upgrade teamctl", "请升级 teamctl";

    cannot_lock(root, why) =
        "the ledger at {root} cannot be locked: {why}",
        "无法锁定 {root} 的台账：{why}";
    end_stopped_process() =
        "look for a stopped teamctl process and end it, then repeat the command",
        "请找到并结束已暂停的 teamctl 进程，然后重试";
    lock_held_for(seconds) =
        "another process has held it for {seconds} seconds",
        "另一个进程已占用它 {seconds} 秒";

    init_or_name_root(command) =
        "run `{command}`, or name a project with --root DIR",
        "请运行 `{command}`，或用 --root DIR 指定项目";
    no_main_checkout() =
        "this worktree's repository has no main checkout that could hold the shared ledger",
        "这个工作树所属的仓库没有可存放共享台账的主检出目录";
    choose_a_worktree(command) =
        "set TEAMCTL_ROOT to the one worktree whose ledger all use (run `{command}` there first), or put `worktrees = \"separate\"` in .teamctl/config.toml",
        "请把 TEAMCTL_ROOT 设为存放共用台账的那个工作树（先在那里运行 `{command}`），或在 .teamctl/config.toml 中写入 `worktrees = \"separate\"`";

    already_exists(path) = "{path} already exists", "{path} 已存在";
    not_a_ledger_file(path) =
        "{path} is not a file that the ledger may hold",
        "{path} 不是台账可以存放的文件";
    rename_by_hand() = "rename it by hand", "请手动重命名";
    would_not_read_back(path) =
        "{path} would not read back as it was meant",
        "{path} 写入后读回的内容会与本意不符";
    validate_and_correct(command) =
        "run `{command}` and correct what it finds",
        "请运行 `{command}`，并修正它发现的错误";

    changed_meanwhile(path) =
        "{path} was changed by something else during this write, so nothing was written",
        "{path} 在本次写入期间被其他程序改动，因此没有写入任何内容";
    repeat() = "repeat the command", "请重试";
    brought_back(files) =
        "the journal brought back {files} that had gone backwards",
        "写入日志恢复了发生回退的 {files}";
    not_yet_in_files(error, command) =
        "the change is committed in the journal, but not yet in the files: {error}; `{command}` writes them",
        "改动已提交到写入日志，但尚未写入文件：{error}；可用 `{command}` 写入";

    journal_and_file_disagree(subject) =
        "the journal (ours) and the file (theirs) disagree about {subject}",
        "写入日志（ours）与文件（theirs）在此处不一致：{subject}";
    take_a_side(command) =
        "take the journal's side with `{command}`, or the file's by adding --forget --as main",
        "用 `{command}` 采用写入日志的一方，或再加上 --forget --as main 采用文件的一方";

    cannot_watch(error) = "the ledger cannot be watched: {error}", "无法监视台账：{error}";
    raise_watch_limit() = "raise the system's limit on file watches", "请调高系统的文件监视数量上限";
}
