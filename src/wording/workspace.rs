//! What `workspace/` says.

messages! {
    // Running checks
    no_checks(id) = "{id} has no checks to run", "{id} 没有可运行的检查";
    give_evidence() = "give --run CMD or --evidence TEXT", "请提供 --run CMD 或 --evidence TEXT";
    would_run(command) = "would run: {command}", "将运行：{command}";
    running(command) = "running: {command}", "正在运行：{command}";
    check_failed(command, ending, shown) =
        "`{command}` failed ({ending}), so nothing was written{shown}",
        "`{command}` 失败（{ending}），因此没有写入任何内容{shown}";
    fix_and_repeat(log) =
        "fix it and repeat the command; the whole log is {log}",
        "请修复后重新执行该命令；完整日志在 {log}";

    // `scope`
    not_a_checkout() =
        "this project is not a git checkout, so its changes cannot be seen",
        "这个项目不是 git 检出目录，因此看不到它的改动";
    init_or_name_changes() =
        "run `git init`, or name them to resolve with --changed",
        "请运行 `git init`，或在 resolve 时用 --changed 列出改动";
    held_file(path, holder) = "{path} (held by {holder})", "{path}（由 {holder} 占用）";
}
