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
    uncommitted_line(files) =
        "    not committed, so its agent will not see it as you do: {files}",
        "    尚未提交，因此它的 Agent 看到的与你不同：{files}";
    watching_line() =
        "  and each issue that becomes ready, if it needs only the checks below",
        "  以及之后就绪、且只需要下列检查的每个问题";
    fails_already(name, failure) = "  {name} fails already: {failure}", "  {name} 现在就已失败：{failure}";
    not_agreed(command, run) =
        "its check `{command}` was not in the opening question; a person can start it with `{run}` once this run has ended",
        "它的检查 `{command}` 不在开始时的确认之列；本次运行结束后，可由人用 `{run}` 启动";
    was_killed(issues, run) =
        "The last run was killed while it worked on {issues}. Go on with `{run}`.",
        "上一次运行在处理 {issues} 时被强行终止。可用 `{run}` 继续。";
    not_dollars(text) = "`{text}` is not an amount of dollars", "`{text}` 不是美元金额";
    no_longer_fits(id, run) =
        "the work of {id} no longer fits on your commit, and is left out; the next `{run}` takes it up",
        "{id} 的工作成果已无法放到你的提交上，因此被略过；下一次 `{run}` 会处理它";
    to_run(issues, branch, commands) =
        "{issues} to run, merging into {branch}:\n{commands}",
        "将运行 {issues}，并合并到 {branch}：\n{commands}";
    another_run() = "another run is under way in this ledger", "这个台账里已有另一次运行在进行";
    wait_or_end_it(stop) = "wait for it, or end it with `{stop}`", "请等它结束，或用 `{stop}` 将其终止";
    nothing_to_run() = "there is no issue to run", "没有可运行的问题";
    import_or_name(command) =
        "import some with `{command}`, or name one",
        "请用 `{command}` 导入一些，或指定一个问题";

    // The end of a run
    was_interrupted() = "it was interrupted", "运行被中断";
    was_asked_to_stop() = "it was asked to stop", "收到了停止请求";
    cost_is_unknown() =
        "a call did not report its cost in the budget's unit, so the budget counts as spent",
        "有一次调用没有按预算的单位报告花费，因此视为预算已用完";
    host_is_unavailable(reason) = "the agent is not available, and says “{reason}”", "Agent 不可用，它的说明是“{reason}”";
    setup_is_broken(failure) = "the set-up fails without any work: {failure}", "即使没有任何改动，准备步骤也会失败：{failure}";
    check_is_broken(failure) = "a check cannot start, with or without the work: {failure}", "无论有没有这项工作，有一项检查都无法启动：{failure}";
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
    starting() = "starting", "正在开始";
    checking() = "checking", "正在检查";
    was_dropped() = "left: it was dropped", "不再处理：它已被放弃";
    has_a_note() = "a note came before the work was accepted", "工作被接受之前收到了新的备注";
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
    left(why) = "left: {why}", "未处理：{why}";
    interrupted() = "interrupted", "被中断";
    failed(finding) = "failed: {finding}", "失败：{finding}";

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
    program_said(role, ending, reason, logs) =
        "the program of {role} failed ({ending}), and says “{reason}”; see {logs}errors.txt",
        "{role} 的程序运行失败（{ending}），它的说明是“{reason}”；见 {logs}errors.txt";
    mend_the_program(trouble) = "Can it be tried again? Each time, {trouble}", "可以重试吗？每一次都是：{trouble}";
    stalled(role) = "{role} printed nothing for too long, and was ended", "{role} 长时间没有任何输出，已被终止";
    was_denied(role, what) = "{role} was not allowed {what}", "{role} 未获准执行 {what}";
    allow_it(denied) = "Allow it in the agent's command, or say how to do without? {denied}", "要在 Agent 的命令中允许它，还是说明如何绕开？{denied}";
    reached_your_cap(role, reason) = "{role} reached a cap of its own command: {reason}", "{role} 达到了其命令自身设定的上限：{reason}";
    raise_it(capped) = "Raise the cap, or split the issue? {capped}", "要提高上限，还是拆分该问题？{capped}";
    issue_budget_is_spent() = "the issue's budget is spent", "该问题的预算已用完";
    spend_more(why, spent) = "Spend as much again? After {spent}, {why}", "要再给同样多的预算吗？已花费 {spent}，{why}";
    pausing(wait, reason) = "pausing for {wait}: {reason}", "暂停 {wait}：{reason}";
    waiting_for_host() = "waiting for the agent to be available", "等待 Agent 恢复可用";
    waiting_for_branch(branch) = "waiting to merge while {branch} is checked out", "{branch} 已被检出，等待合并";
    new_note(role, text) = "\n\nNew note from {role}, which the work must follow: {text}", "\n\n来自 {role} 的新备注，工作必须遵循：{text}";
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

    // From another terminal
    is_running(age, merged, calls, spent) = "Running for {age}: {merged} merged; {calls}, {spent}.", "已运行 {age}：已合并 {merged} 个；{calls}，{spent}。";
    is_watching(age, merged, calls, spent) = "Watching for {age}: {merged} merged; {calls}, {spent}.", "已持续运行 {age}：已合并 {merged} 个；{calls}，{spent}。";
    is_paused(reason) = "Paused: {reason}", "已暂停：{reason}";
    no_run() = "no run is under way", "当前没有正在进行的运行";
    not_at_work(id) = "the run is not working on {id}", "运行没有在处理 {id}";
    has_not_stopped() = "the run has been asked to stop, and has not yet", "已请求停止运行，但它尚未停止";
    no_logs(id) = "{id} has no logs", "{id} 没有日志";
    see_what_runs(status) = "see what is going on with `{status}`", "用 `{status}` 查看当前情况";
    work_was_ended(id) = "stopped {id}", "已停止 {id}";
    run_has_stopped() = "the run has stopped", "运行已停止";
}

/// Such as `1200 tokens, $0.04`.
pub fn spent(count: Option<u64>, dollars: Option<f64>) -> String {
    let dollars = dollars.map(|dollars| format!(", ${dollars:.2}"));
    count.map_or_else(unknown_tokens, tokens) + &dollars.unwrap_or_default()
}
