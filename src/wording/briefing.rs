//! What the readers of the ledger say: briefings, briefs, hooks, listings, summaries and the board.

// The heading of a briefing.
messages! {
    main_heading(open, assigned, blocked, waiting) =
        "Main Thread: {open} open, {assigned} assigned, {blocked} blocked, {waiting} to verify.",
        "Main Thread：{open} 个 open，{assigned} 个 assigned，{blocked} 个 blocked，{waiting} 个待验证。";
    main_heading_with_errors(open, assigned, blocked, waiting, errors, remedy) =
        "Main Thread: {open} open, {assigned} assigned, {blocked} blocked, {waiting} to verify; {errors} ({remedy}).",
        "Main Thread：{open} 个 open，{assigned} 个 assigned，{blocked} 个 blocked，{waiting} 个待验证；{errors}（{remedy}）。";
    first(command) = "first: {command}", "请先运行：{command}";
    you_are(role, seat) = "You are {role}. {seat}", "你是 {role}。{seat}";
    you_are_with_duty(role, duty, seat) = "You are {role} ({duty}). {seat}", "你是 {role}（{duty}）。{seat}";
    seat_is_yours() = "The seat is yours.", "席位是你的。";
    seat_is_earlier_threads(command) =
        "Your earlier thread still has the seat; if it has ended: {command}",
        "席位仍由你先前的线程持有；若该线程已结束：{command}";
    seat_stays(holder) = "The seat stays with {holder}; you can work beside it.", "席位仍归 {holder}；你可以同时工作。";
    seat_is_free(command) = "The seat is free: {command}", "席位空缺：{command}";
    read_first(files) = "Read first: {files}", "请先阅读：{files}";
}

// Its groups: the title of each, and how many of it were left out.
messages! {
    decisions() = "Decisions for a person", "需要人来决定";
    yours() = "Your claims", "你的认领";
    recovery() = "To recover", "待恢复";
    verification() = "To verify", "待验证";
    ready() = "Ready to claim", "可认领";
    active() = "Active issues", "未完成的问题";
    risks() = "Open risks of the last round", "上一轮遗留的风险";
    drift() = "Drift", "不一致之处";
    more_decisions(count, list) = "{count} decisions ({list})", "{count} 项待决定（{list}）";
    more_yours(count, list) = "{count} yours ({list})", "{count} 项你的认领（{list}）";
    more_recovery(count, list) = "{count} recovery ({list})", "{count} 项待恢复（{list}）";
    more_verification(count, list) = "{count} verification ({list})", "{count} 项待验证（{list}）";
    landing() = "Verified, and not landed", "已验证，尚未合入";
    more_landing(count, list) = "{count} to land ({list})", "{count} 项待合入（{list}）";
    more_ready(count, list) = "{count} ready ({list})", "{count} 项可认领（{list}）";
    more_active(count, list) = "{count} active ({list})", "{count} 项未完成（{list}）";
    more_risks(count, list) = "{count} risks ({list})", "{count} 项风险（{list}）";
    more_drift(count, list) = "{count} drift ({list})", "{count} 项不一致（{list}）";
    titled(title) = "{title}:", "{title}：";
    not_shown(what) = "Not shown: {what}", "未显示：{what}";
    nothing_waits(command) = "Nothing is waiting. File what you find: {command}", "没有待办事项。发现问题请提交：{command}";
    read_or_take(show, claim) = "Read one: {show}. Take one: {claim}", "查看：{show}。认领：{claim}";
}

// Its items.
messages! {
    blocked_for_good(obstacle) = "blocked for good: {obstacle}", "阻塞无法自行解除：{obstacle}";
    no_live_agent(role, issues) = "{role} has {issues} and no live agent", "{role} 有 {issues}，但没有在线的智能体";
    stale(who, silence) = "stale: {who} silent for {silence}", "已失联：{who} 已有 {silence} 没有动静";
    silent(silence) = "silent for {silence}", "已有 {silence} 没有动静";
    branch(name) = "branch {name}", "分支 {name}";
    last_note(text) = "last note: {text}", "最新备注：{text}";
    broken_rule(count, rule, path, message) =
        "{count} × {rule}, as in {path}: {message}", "{count} × {rule}，例如 {path}：{message}";
    unreadable(path, message) =
        "{path} cannot be read, so work may wait in it: {message}", "{path} 无法读取，其中可能有待办的工作：{message}";
    whole_brief(command) = "Brief: {command}", "任务说明：{command}";
    claimed_on(branch) = "Claimed on branch {branch}", "认领时所在的分支：{branch}";
    rejected(version, role, text) = "Rejected in v{version} by {role}: {text}", "{role} 在 v{version} 驳回：{text}";
    reopened(version, role, text) = "Reopened in v{version} by {role}: {text}", "{role} 在 v{version} 重新打开：{text}";
    answered(version, role, text) = "Answered in v{version} by {role}: {text}", "{role} 在 v{version} 答复：{text}";
    noted(version, role, text) = "Noted in v{version} by {role}: {text}", "{role} 在 v{version} 备注：{text}";
    more_in_brief(count) = "{count} more in the brief", "另有 {count} 条，见任务说明";
}

// `resume` and `wait`.
messages! {
    budget_too_small(bytes) = "a briefing needs at least {bytes} bytes", "简报至少需要 {bytes} 字节";
    raise_budget() = "raise --budget", "请调高 --budget";
    peek_cannot_take_over() = "--peek writes nothing, so it cannot take over", "--peek 不做任何写入，因此不能接管";
    leave_one_out() = "leave one of them out", "请去掉其中一个";
    seat_not_taken(error, hint) = "the seat was not taken: {error}; {hint}", "未能取得席位：{error}；{hint}";
    seats_not_marked(error) = "stale seats were not marked: {error}", "未能标记失联的席位：{error}";
    held_by_other_role(id, holder) =
        "{id} is held by {holder}, and a takeover stays within one role", "{id} 由 {holder} 持有，而接管只能在同一角色内进行";
    main_can_move(command) = "Main Thread can move it: {command}", "Main Thread 可以改派：{command}";
    nobody_holds(id) = "nobody holds {id}", "{id} 没有持有者";
    claim_it(command) = "claim it: {command}", "请认领：{command}";
    unknown_holder(role, name) = "no {role} is known as {name}", "没有名为 {name} 的 {role}";
    name_a_holder(command) =
        "name an agent id, a thread id or an issue; see `{command}`", "请给出智能体 id、线程 id 或问题；参见 `{command}`";
    no_such_version(id, version) = "{id} has no version {version}", "{id} 没有版本 {version}";
    wait_for(handle) = "wait for {handle}", "请改为等待 {handle}";
    nothing_needed(role, timeout) = "nothing needed {role} within {timeout}", "{timeout} 内没有需要 {role} 处理的事";
    did_not_change(handle, timeout) = "{handle} did not change within {timeout}", "{handle} 在 {timeout} 内没有变化";
    wait_again(command) = "wait again, or see where things stand with `{command}`", "请继续等待，或用 `{command}` 查看现状";
}

// `brief`.
messages! {
    brief_too_large(bytes) =
        "the requirement, criteria, constraints and findings are never cut, and with them the brief is {bytes} bytes",
        "需求、验收标准、约束和发现不会被删减，包含它们的任务说明有 {bytes} 字节";
    use_budget(bytes) = "use --budget {bytes}, or split the issue", "请使用 --budget {bytes}，或拆分该问题";
    check_passes(check) = "This check passes: {check}", "此检查通过：{check}";
    mission_is_done() = "The mission is done, with evidence that shows it.", "任务已完成，并有证据为证。";
    on_branch(id, branch) = "{id} (on branch {branch})", "{id}（在分支 {branch} 上）";
    see_the_work(command) = "See the work: {command}", "查看工作成果：{command}";
    no_summoning() = "Do not summon other agents; return your status instead.", "不要调用其他智能体；请返回你的状态。";
    no_straying() = "Do not fix what is outside your role or scope; report it.", "不要修复你的角色或范围之外的问题；请上报。";
    no_hand_edits() = "Do not edit agent-reports/ or ROSTER.md by hand.", "不要手动编辑 agent-reports/ 或 ROSTER.md。";
    use_to_review() = "To check finished work that another role did.", "用于检查其他角色已完成的工作。";
    review_only() = "Nothing: review only.", "无：只做评审。";
    stop_at_verdict() =
        "Stop once you have a verdict. Give each finding a place (file and line), a severity and a suggestion.",
        "得出结论后即停止。每项发现都要给出位置（文件和行号）、严重程度和建议。";
    use_to_work() = "To do this one issue.", "用于完成这一个问题。";
    only_what_is_needed() = "Only what the mission needs.", "仅限任务所需。";
    stop_at_criteria() =
        "Stop when the criteria hold, or when you cannot go on without a decision.", "满足验收标准，或没有决定就无法继续时，即停止。";
    runner_does_it() =
        "Work in the current folder. Do not run teamctl or commit: the runner does both, and runs the checks itself.",
        "在当前目录工作。不要运行 teamctl，也不要提交：这两件事和各项检查都由运行器完成。";
    add_findings() =
        "For each problem outside your role, add a line `FINDING: title` below your STATUS line.",
        "每发现一个你的角色之外的问题，就在 STATUS 行下方加一行 `FINDING: 标题`。";
    to_pass(command) = "Pass: {command}", "通过：{command}";
    to_fail(command) = "Fail: {command}", "不通过：{command}";
    to_start(command) = "Start: {command}", "开始：{command}";
    to_take_over(holder, command) =
        "It is held by {holder}. To work on it in that holder's place: {command}", "它由 {holder} 持有。若要接替该持有者：{command}";
    to_finish(command) = "Finish, with the latest V printed: {command}", "完成（V 用最近一次输出的版本）：{command}";
    run_as_evidence() =
        "To record a command's run, give --run CMD in place of --evidence.", "若要记录命令的运行结果，用 --run CMD 代替 --evidence。";
    work_in(folder) = "Work in {folder}; you need not commit.", "请在 {folder} 中工作；不必提交。";
    when_stuck(command) = "Stuck: {command} (for a person, add --ask QUESTION)", "受阻：{command}（需要人来决定时，加上 --ask QUESTION）";
    other_finding(command) = "Other finding: {command}", "其他发现：{command}";
    handoff_format() =
        "End with these lines:\nSTATUS: PASS|FAIL|BLOCKED\nREPORT: path\nARTIFACTS: files\n\
         SUMMARY: one line (if BLOCKED, REASON: and NEED_HUMAN_DECISION: instead)",
        "以下面几行结尾：\nSTATUS: PASS|FAIL|BLOCKED\nREPORT: 路径\nARTIFACTS: 文件\n\
         SUMMARY: 一行总结（若为 BLOCKED，改为填写 REASON: 和 NEED_HUMAN_DECISION:）";
}

// Hooks.
messages! {
    hook_heading() = "teamctl briefing", "teamctl 简报";
    if_given_a_role(command) =
        "teamctl: this project has a team ledger. If you were given a role, run `{command}`.",
        "teamctl：本项目有团队台账。若你被分配了角色，请运行 `{command}`。";
    thread_holds(handle, command) = "This thread holds {handle}; to go on: {command}", "本线程持有 {handle}；继续工作：{command}";
    if_main_thread(command) =
        "If you are Main Thread, and this is a sub-agent's work: {command}", "若你是 Main Thread，而这是子智能体的工作：{command}";
    queue_is_derived(advice) =
        "The table in QUEUE.md is derived from the reports. {advice}", "QUEUE.md 中的表格由报告生成。{advice}";
    rebuild_queue(command) =
        "Change a report through teamctl, or rebuild the table with `{command}`.",
        "请通过 teamctl 修改报告，或用 `{command}` 重建表格。";
    never_change(glob) = "never {glob}", "不得改动 {glob}";
    is_excluded(path, handle, advice) =
        "the scope of {handle}, which you hold, excludes {path}. Do not change it. {advice}",
        "你持有的 {handle} 的范围排除了 {path}。不要修改它。{advice}";
    say_if_wrong(command) = "If it is wrong, say so: {command}", "如果它有误，请说明：{command}";
    in_other_scope(path, handle, holder, advice) =
        "{path} is in the scope of {handle}, which {holder} holds. Do not change it. {advice}",
        "{path} 属于 {handle} 的范围，该问题由 {holder} 持有。不要修改它。{advice}";
    file_instead(command) = "File a report instead: {command}", "请提交报告：{command}";
    news(handle, line) = "New on {handle}, which you hold. {line}", "你持有的 {handle} 有新消息。{line}";
    strayed(files, handle) =
        "These files have changed, and are outside the scope of {handle}: {files}. \
         If you changed them, take back your own change and report what is needed there.",
        "以下文件已被改动，但不在 {handle} 的范围内：{files}。如果是你改的，请撤回你自己的改动，并上报那里需要做什么。";
    intruded(files, handle) =
        "Another issue's worker has changed files in the scope of {handle}, which you hold: {files}.",
        "其他问题的工作者改动了你持有的 {handle} 范围内的文件：{files}。";
    nothing_written_back(claims, command) =
        "You hold {claims} and have written nothing back. Before you stop, resolve, block or release it, or leave a note with `{command}`.",
        "你持有 {claims}，但还没有写回任何内容。停止之前，请解决、阻塞或释放它，或用 `{command}` 留下备注。";
}

// `list` and `stats`.
messages! {
    bad_pattern(cause) = "--grep is not a regular expression: {cause}", "--grep 不是有效的正则表达式：{cause}";
    escape_syntax() = "put a backslash before ( ) [ ] and other syntax", "请在 ( ) [ ] 等语法字符前加反斜杠";
    work_awaits(id, command) = "work such as {id} awaits verification: {command}", "{id} 等工作有待验证：{command}";
    unreadable_left_out(path, command) =
        "files that cannot be read, such as {path}, are left out; see `{command}`", "无法读取的文件（如 {path}）未计入；参见 `{command}`";
}

// Summaries. The next summary reads `commit: none` back, so those words are in both languages.
messages! {
    stay_in_resolved(reports, command) =
        "{reports} in resolved/ cannot be written and stay there; see `{command}`",
        "resolved/ 中有 {reports}无法写入，将留在原处；参见 `{command}`";
    round_closed(time) = "Round closed {time}", "本轮结束于 {time}";
    tally(passed, total) =
        "{passed}/{total} passed verification; each report holds its evidence", "{passed}/{total} 已通过验证，证据见各报告";
    awaits_verification() = "awaits verification", "待验证";
    none() = "None.", "无。";
    no_risk_stated() = "None stated.", "未说明。";
    seat_unchanged() = "unchanged", "未变";
    seat_was(state) = "was {state}", "原为 {state}";
    seat_new() = "new", "新增";
    no_checkout() = "none, as this is not a git checkout", "none（不是 git 检出目录）";
    no_baseline() = "none, as no earlier summary names a commit", "none（此前的总结都没有记录提交）";
    no_commit() = "none, as nothing is committed yet", "none（还没有任何提交）";
    detached() = "detached", "无（HEAD 已分离）";
}

// The board's server.
messages! {
    port_unusable(port, error) = "port {port} cannot be used: {error}", "无法使用端口 {port}：{error}";
    leave_out_port() = "leave out --port to get a free one", "去掉 --port 即可使用空闲端口";
    board_stopped(error) = "the board stopped: {error}", "看板已停止：{error}";
    start_again() = "start it again", "请重新启动";
    no_such_page() = "there is no such page", "没有这个页面";
    open_address(command) = "open the address that `{command}` printed", "请打开 `{command}` 输出的地址";
    open_whole_address(command) = "Open the whole address that `{command}` printed.\n", "请打开 `{command}` 输出的完整地址。\n";
    read_only() = "The board is read-only.\n", "看板是只读的。\n";
}
