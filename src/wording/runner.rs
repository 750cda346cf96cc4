//! What `run` says, and what it writes into reports.

counts! {
    calls = "call", "次调用";
}

messages! {
    // Before a run
    no_agent(role) = "no agent is set for {role}", "没有为 {role} 设置 Agent";
    set_an_agent() =
        "add `[agents.default]` with `preset = \"codex\"` or `command = [\"PROGRAM\"]` to .teamctl/config.toml",
        "请在 .teamctl/config.toml 中加入 `[agents.default]`，并写上 `preset = \"codex\"` 或 `command = [\"PROGRAM\"]`";
    agent_line(role, command) = "  agent for {role}: {command}", "  {role} 的 Agent：{command}";
    reviewer_line(role, command) =
        "  reviewer for {role}: {command}",
        "  {role} 的评审 Agent：{command}";
    check_line(command) = "  check: {command}", "  检查：{command}";
    earlier_line(command) = "  check of earlier work: {command}", "  先前工作的检查：{command}";
    setup_line(command) = "  setup: {command}", "  准备：{command}";
    uncommitted_line(id, files) =
        "  not committed, so the agent of {id} will not see it as you do: {files}",
        "  尚未提交，因此 {id} 的 Agent 看到的与你不同：{files}";
    no_longer_fits(id, run) =
        "the work of {id} no longer fits on your commit, and is left out; the next `{run}` takes it up",
        "{id} 的工作成果已无法放到你的提交上，因此被略过；下一次 `{run}` 会处理它";
    to_run(issues, branch, commands) =
        "{issues} to run, merging into {branch}:\n{commands}",
        "将运行 {issues}，并合并到 {branch}：\n{commands}";
    another_run() = "another run is under way in this ledger", "这个台账里已有另一次运行在进行";
    wait_or_end_it() = "wait for it, or end it", "请等它结束，或将其终止";
    nothing_to_run() = "there is no issue to run", "没有可运行的问题";
    import_or_name(command) =
        "import some with `{command}`, or name one",
        "请用 `{command}` 导入一些，或指定一个问题";

    // The end of a run
    was_interrupted() = "it was interrupted", "运行被中断";
    budget_is_spent() = "its budget is spent", "预算已用完";
    none_can_start(issues) = "none of {issues} can start", "{issues}都无法开始";
    see_why(command) = "see why with `{command}`", "用 `{command}` 查看原因";
    summary_title(time) = "Run {time}", "运行 {time}";
    summary_body(tally, branch, commit) =
        "{tally}\n\n{branch} is at {commit}.",
        "{tally}\n\n{branch} 位于 {commit}。";
    tokens(count) = "{count} tokens", "{count} 个 token";
    unknown_tokens() = "unknown tokens", "token 数未知";
    stopped_early(why) = " The run stopped early: {why}.", "运行提前结束：{why}。";
    tally(merged, waiting, blocked, unfinished, calls, tokens, stopped) =
        "{merged} merged, {waiting} waiting for a person, {blocked} blocked, {unfinished} unfinished; {calls}, {tokens}.{stopped}",
        "已合并 {merged} 个，等人处理 {waiting} 个，阻塞 {blocked} 个，未完成 {unfinished} 个；{calls}，{tokens}。{stopped}";

    // One issue
    could_not_go_on(why) = "The run could not go on with it: {why}", "运行无法继续处理它：{why}";
    run_ended() = "the run ended", "运行已结束";
    stopped(why) = "stopped: {why}", "已停止：{why}";
    nothing_said() = "(nothing was said)", "（没有任何说明）";
    changed_meanwhile() =
        "its checks, scope or gate changed after the run began",
        "它的检查、范围或人工关卡在运行开始后被改动了";
    blocked(question) = "blocked: {question}", "已阻塞：{question}";
    blocked_by_hand() = "blocked: by hand", "已阻塞：手动操作";
    left_to(status, worker) =
        "left: it is {status} for {worker}",
        "不再处理：它的状态是 {status}，归 {worker}";
    left(why) = "left: {why}", "不再处理：{why}";
    interrupted() = "interrupted", "被中断";
    failed(finding) = "failed:  {finding}", "失败：{finding}";

    // Calling an agent
    calling(role) = "calling {role}", "正在调用 {role}";
    retrying(role) = "retrying {role}", "正在重试 {role}";
    main_changed(id, files) =
        "changed in the main checkout while the agent of {id} worked: {files}",
        "{id} 的 Agent 工作期间，主检出目录中发生了变化：{files}";
    timed_out(role, timeout) =
        "{role} did not finish within {timeout}",
        "{role} 未能在 {timeout} 内完成";
    no_result_block(role) =
        "{role} gave no result block; end with a STATUS line",
        "{role} 没有给出结果块；请以 STATUS 行结尾";
    program_failed(role, ending, logs) =
        "the program of {role} failed ({ending}); see {logs}errors.txt",
        "{role} 的程序运行失败（{ending}）；见 {logs}errors.txt";
    is_it_set_up() =
        "Is the agent program set up and signed in?",
        "Agent 程序是否已配置好并已登录？";
    filed(id) = "filed {id} for triage", "已提交 {id}，等待分诊";

    // An attempt
    worktree_is_gone() = "the worktree was deleted; leave it in place", "工作树被删除了；请不要删除它";
    where_logs_are(folder, root) =
        "\n\nPaths that start with {folder}/ are under {root}.",
        "\n\n以 {folder}/ 开头的路径位于 {root} 之下。";
    gave_up(summary) = "the worker gave up: {summary}", "执行者放弃了：{summary}";
    word_is_not_proof() =
        "the issue has no checks, and an agent's word is not proof",
        "该问题没有检查，而 Agent 的自述不能作为证明";

    // Verifying and merging
    changed_while_checked() = "left: it changed while it was being checked", "不再处理：它在检查期间发生了变化";
    waits(why, folder) =
        "waits for a person ({why}); the work is in {folder}",
        "等人处理（{why}）；工作成果在 {folder}";
    as_before() = "as before", "与之前相同";
    has_a_gate() = "it has a human gate", "它设有人工关卡";
    has_no_grade() = "its proof has no grade", "它的证明没有评级";
    see_the_work(base, work) =
        "\n\nSee the work with: git diff {base} {work}",
        "\n\n查看这项工作：git diff {base} {work}";
    review(summary) = "Review: {summary}", "评审：{summary}";
    merging() = "merging and checking", "正在合并并检查";
    merged() = "verified and merged", "已验证并合并";
}
