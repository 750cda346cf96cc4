//! What `render/` and `board/` say. A history action that starts a line is not wording.

counts! {
    changed_files = "changed file", "个改动的文件";
    changes = "change", "处改动";
    ledger_files = "ledger file", "个台账文件";
    logs = "log", "份日志";
    more_files = "more file", "个文件";
    more_overlaps = "more overlap", "处重叠";
    more_warnings = "more warning", "条警告";
    more_waves = "more wave", "批";
    tasks = "task", "个任务";
}

messages! {
    // Any command
    dry_run() = "dry run: nothing was written", "试运行：未写入任何内容";
    error(code, message, hint) =
        "error[{code}]: {message}\nhint: {hint}",
        "错误[{code}]：{message}\n提示：{hint}";
    and_more(shown, count) = "{shown} and {count} more", "{shown}，另有 {count} 项";
    next(step) = "next: {step}", "下一步：{step}";

    // `plan` and `scope`
    rest_in_json(more) = "and {more}; --json has them all", "另有 {more}；--json 会全部列出";
    imported(tasks, created, existing) =
        "{tasks}: {created} created, {existing} already there",
        "{tasks}：新建 {created} 个，已有 {existing} 个";
    wave(number, issues) = "wave {number}: {issues}", "第 {number} 批：{issues}";
    overlap(a, b) =
        "overlap: {a} and {b} share files, so they take turns",
        "重叠：{a} 和 {b} 涉及相同的文件，因此轮流进行";
    warning(warning) = "warning: {warning}", "警告：{warning}";
    compared(id, inside, outside) =
        "{id}: {inside} in scope, {outside} outside",
        "{id}：范围内有 {inside}，范围外有 {outside} 个";
    outside(file) = "outside: {file}", "范围外：{file}";
    undo_and_file(command) =
        "if those changes are yours, undo them and file the finding: {command}",
        "如果这些改动是你做的，请撤销，并把发现提交为问题：{command}";

    // `log`, `undo`, `restore` and `redact`
    earlier_steps() =
        "there are earlier steps; --limit N shows more",
        "还有更早的步骤；用 --limit N 查看更多";
    no_steps() = "no step is recorded yet", "还没有记录任何步骤";
    undid(version, step, handle, state) =
        "undid v{version} ({step}); now {handle} ({state})",
        "已撤销 v{version}（{step}）；现在是 {handle} ({state})";
    also(reports) = "also: {reports}", "同时撤销：{reports}";
    nothing_to_restore() =
        "the files have all that the journal has",
        "写入日志里的内容，文件中都已具备";
    forgot(files) = "forgot what the journal had of {files}", "已丢弃写入日志中关于 {files} 的记录";
    restored_nothing() = "restored nothing", "没有恢复任何内容";
    restored(files) = "restored {files}", "已恢复 {files}";
    changed_on_both_sides(id, restore, forget) =
        "{id} was changed on both sides; for the journal's: {restore}; for the file's: {forget}",
        "{id} 两边都有改动；采用写入日志的版本：{restore}；采用文件的版本：{forget}";
    would_redact(files, logs) =
        "would redact {files}, {logs} and the journal",
        "将对 {files}、{logs}和写入日志脱敏";
    redacted(files, logs) =
        "redacted {files}, {logs} and the journal",
        "已对 {files}、{logs}和写入日志脱敏";
    with_list(sentence, list) = "{sentence}: {list}", "{sentence}：{list}";
    still_in(places) =
        "still in these ids and files: {places}",
        "以下 id 和文件中仍然含有它：{places}";
    not_in_git() =
        "git has no version of the ledger that holds it, in this clone",
        "在这个克隆里，git 保存的台账版本都不含它";
    still_in_git(places) =
        "git still holds it, as may any remote or clone that has these: {places}",
        "git 中仍然留有它，拥有以下内容的远程仓库或克隆也可能留有：{places}";
    revoke_it() = "if it is a credential, revoke it", "如果它是凭据，请将其吊销";

    // Reports
    unreadable(files, command) =
        "{files} cannot be read: {command}",
        "有 {files}无法读取：{command}";
    no_match() =
        "no report matches; --all includes closed ones",
        "没有匹配的报告；加上 --all 可包含已关闭的";
    archived(reports) = "archived {reports}", "已归档 {reports}";
    summarized(handle, issues) =
        "created {handle}, covering {issues}",
        "created {handle}，涵盖 {issues}";
    nothing_to_archive() = "nothing to archive", "没有可归档的报告";

    // `where`, `merge` and `sync`
    root_is_named() = "--root or TEAMCTL_ROOT names it", "由 --root 或 TEAMCTL_ROOT 指定";
    root_is_nearest() =
        "it is the nearest folder upward with agent-reports/",
        "它是向上查找时最近的含有 agent-reports/ 的目录";
    root_is_main_checkout() =
        "this is a linked worktree, and all worktrees share the main checkout's ledger",
        "这里是链接的工作树，而所有工作树共用主检出目录的台账";
    root_is_separate() =
        "this is a linked worktree, and the settings keep ledgers separate",
        "这里是链接的工作树，而设置要求各用各的台账";
    ledger(root) = "ledger: {root}", "台账：{root}";
    unwritable_ledger(root) = "ledger: {root} (not writable)", "台账：{root}（不可写）";
    why(why) = "why: {why}", "原因：{why}";
    checks_run_in(folder) = "checks run in: {folder}", "检查的运行目录：{folder}";
    syncs_with(branch) = "sync: {branch}", "同步：{branch}";
    sync_is_off() = "sync: off", "同步：未开启";
    not_set_up() = "not set up", "未配置";
    renamed(old, new) =
        "two reports were called {old}; one is now {new}",
        "有两份报告都叫 {old}；其中一份已改名为 {new}";
    settled(files) = "settled and staged {files}", "已解决冲突并暂存 {files}";
    synced(changes, files) = "pulled {changes}, pushed {files}", "已拉取 {changes}，推送 {files}";

    // `stats`
    unknown() = "unknown", "未知";
    done_column() = "done", "完成";
    lead_column() = "lead", "总历时";
    working_column() = "working", "工作";
    waiting_column() = "waiting", "等待";
    first_pass_column() = "first pass", "一次通过";
    failures_column() = "failures", "失败";
    handoffs_column() = "handoffs", "交接";
    tokens_column() = "tokens", "token 数";
    wall_column() = "wall", "运行时长";

    // `init`, `setup`, `resume`, `seat` and `wait`
    already_set_up() = "the ledger is already set up", "台账已经初始化";
    wrote(files) = "wrote {files}", "已写入 {files}";
    nothing_to_change() = "nothing to change", "无需改动";
    removed_from(files) = "removed teamctl from {files}", "已从 {files} 中移除 teamctl";
    left_for_you(steps) =
        "left for you:\n- Have `teamctl` on PATH, and commit these files so that worktrees get them.{steps}",
        "还需要你来做：\n- 确保 `teamctl` 在 PATH 中，并提交这些文件，让各工作树都能用到。{steps}";
    took_over(handle) = "took over {handle}", "已接手 {handle}";
    stale(status, silence) = "{status}, stale for {silence}", "{status}，已有 {silence} 没有动静";
    replaced_by(name) = "by {name}", "由 {name} 接替";
    has_status(handle, status) = "{handle} is {status}", "{handle} 的状态是 {status}";

    // `board`
    not_an_export(path) =
        "{path} exists, and is not an earlier export",
        "{path} 已存在，而且不是以前导出的文件";
    name_another_file() = "name another file, or remove that one", "请换一个文件名，或删除该文件";
    no_random_bytes(error) =
        "the system gave no random bytes: {error}",
        "系统未能提供随机字节：{error}";
    repeat_it() = "repeat the command", "请重新执行该命令";
}
