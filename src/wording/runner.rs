//! What `run` says, and what it writes into reports.

counts! {
    calls = "call", "次调用";
}

messages! {
    // Branches and worktrees
    no_commit() = "run needs a git repository with a commit", "run 需要一个已有提交的 git 仓库";
    commit_first() = "commit the project first", "请先提交项目";
    branch_is_checked_out(branch) =
        "{branch} is checked out, and run would move it",
        "{branch} 正处于检出状态，而 run 会移动它";
    switch_branch() =
        "switch to another branch, or set `branch` under [run]",
        "请切换到别的分支，或在 [run] 下设置 `branch`";
    commits_conflict(branch) =
        "your commits conflict with the unmerged work on {branch}",
        "你的提交与 {branch} 上尚未合并的工作冲突";
    merge_it_first() =
        "merge that branch into yours, then run again",
        "请把该分支合并到你的分支，再重新运行";
    not_a_worktree(path) = "{path} is not a worktree", "{path} 不是工作树";
    remove_the_folder() = "remove that folder", "请删除该目录";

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
    left_the_branch(role) =
        "{role} left the issue's branch, so its changes were dropped; stay on that branch",
        "{role} 离开了该问题的分支，其改动已被丢弃；请留在该分支上";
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
    check_failed(command, ending, log) =
        "`{command}` failed ({ending}); its output is in {log}",
        "`{command}` 失败（{ending}）；输出在 {log}";
    outside_the_scope(files, patch) =
        "changes outside the scope were undone: {files}; they are kept in {patch}",
        "范围之外的改动已被撤销：{files}；这些改动保存在 {patch}";
    where_logs_are(folder, root) =
        "\n\nPaths that start with {folder}/ are under {root}.",
        "\n\n以 {folder}/ 开头的路径位于 {root} 之下。";
    gave_up(summary) = "the worker gave up: {summary}", "执行者放弃了：{summary}";
    markers_remain(files) = "conflict markers remain in {files}", "{files} 中仍有冲突标记";
    word_is_not_proof() =
        "the issue has no checks, and an agent's word is not proof",
        "该问题没有检查，而 Agent 的自述不能作为证明";

    // Verifying and merging
    conflicts(files) =
        "it conflicts with verified work in {files}; settle the markers that you find there",
        "它与已验证的工作在 {files} 中冲突；请解决那里的冲突标记";
    waits(why, folder) =
        "waits for a person ({why}); the work is in {folder}",
        "等人处理（{why}）；工作成果在 {folder}";
    as_before() = "as before", "与之前相同";
    has_a_gate() = "it has a human gate", "它设有人工关卡";
    cannot_be_verified() = "it has no checks and no reviewer", "它既没有检查，也没有评审者";
    see_the_work(base) =
        "\n\nSee the work with: git diff {base} HEAD",
        "\n\n查看这项工作：git diff {base} HEAD";
    review(summary) = "Review: {summary}", "评审：{summary}";
    merging() = "merging and checking", "正在合并并检查";
    once_merged(finding) =
        "once merged, and without ignored files, {finding}",
        "合并并去掉被忽略的文件后，{finding}";
    merged() = "verified and merged", "已验证并合并";
}
