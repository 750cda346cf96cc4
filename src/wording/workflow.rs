//! What `workflow/` says. A `next` is a suggested command, and a `fact` a whole clause from here.

use super::Language;

/// What a section says when the resolver gave nothing for it. Readers know it in every language.
pub const NOT_STATED: [&str; 2] = ["None stated.", "未说明。"];

pub fn not_stated() -> &'static str {
    NOT_STATED[Language::current() as usize]
}

// Roles and statuses.
messages! {
    role_to_claim() = "say which role you are to claim", "认领前请说明你的角色";
    role_to_verify() = "say which role you are to verify", "验证前请说明你的角色";
    role_to_take() = "say which role you are to take an issue from its owner", "从负责角色手中收回问题前，请说明你的角色";
    role_to_answer() = "say which role you are to answer a question that waits for a person", "回答等待人工答复的提问前，请说明你的角色";
    role_to_change_checks() = "say which role you are to change the checks, criteria, task type, exclusions or verifier of an issue that was assigned or claimed", "修改已分配或认领过的问题的检查、验收标准、任务类型、排除项或验证者前，请说明你的角色";
    state_role() = "repeat it with --as ROLE (main, dev, test, …), or set TEAMCTL_ROLE", "加上 --as ROLE（main、dev、test……）重试，或设置 TEAMCTL_ROLE";
    not_an_issue(id) = "{id} is not an issue", "{id} 不是问题";
    name_the_issue(next) = "name the issue itself; `{next}` shows them", "请指定问题本身；`{next}` 会列出所有问题";
    has_status(id, status) = "{id} is {status}", "{id} 的状态是 {status}";
    is_unclaimed(id) = "{id} is unclaimed", "{id} 尚无人认领";
    so_not_assigned(fact) = "{fact}, so it cannot be assigned", "{fact}，因此不能分配";
    so_not_claimed(fact) = "{fact}, so it cannot be claimed", "{fact}，因此不能认领";
    so_not_released(fact) = "{fact}, so it cannot be released", "{fact}，因此不能释放";
    so_not_blocked(fact) = "{fact}, so it cannot be blocked", "{fact}，因此不能阻塞";
    so_not_blocked_again(fact) = "{fact}, so it cannot be blocked again", "{fact}，因此不能再次阻塞";
    so_not_unblocked(fact) = "{fact}, so it cannot be unblocked", "{fact}，因此不能解除阻塞";
    so_not_resolved(fact) = "{fact}, so it cannot be resolved", "{fact}，因此不能解决";
    so_not_resolved_by(fact, role) = "{fact}, so it cannot be resolved by {role}", "{fact}，因此不能由 {role} 解决";
    so_not_attempted(fact) = "{fact}, so it cannot be attempted", "{fact}，因此不能尝试处理";
    so_not_verified(fact) = "{fact}, so it cannot be verified", "{fact}，因此不能验证";
    so_not_briefed(fact) = "{fact}, so it cannot be briefed", "{fact}，因此不能生成任务说明";
    claim_first(next) = "claim it first: {next}", "请先认领：{next}";
    see_where(next) = "see where it stands: {next}", "查看当前进展：{next}";
    unblock_first(next) = "unblock it first: {next}", "请先解除阻塞：{next}";
    work_again(next) = "to work on it again: {next}", "如需重新处理：{next}";
}

// Who has an issue.
messages! {
    held(issue, holder) = "{issue} is held by {holder}", "{issue} 由 {holder} 持有";
    held_since(issue, holder, at) = "{issue} is held by {holder} since {at}", "{issue} 自 {at} 起由 {holder} 持有";
    add_note(note) = "add what you know with `{note}`", "可用 `{note}` 补充你了解的情况";
    identify_or_note(flags, note) = "if that is you, repeat it with {flags}; otherwise add what you know with `{note}`", "如果那就是你，请加上 {flags} 重试；否则可用 `{note}` 补充你了解的情况";
    note_or_take_over(note, next) = "add what you know with `{note}`; if the holder is gone: {next}", "可用 `{note}` 补充你了解的情况；如果持有者已不在：{next}";
    cannot_hand_off(id, owner, actor) = "{id} belongs to {owner}, so {actor} cannot hand it off", "{id} 由 {owner} 负责，{actor} 不能转交它";
    cannot_unblock(id, owner, actor) = "{id} belongs to {owner}, so {actor} cannot unblock it", "{id} 由 {owner} 负责，{actor} 不能解除它的阻塞";
    cannot_edit(id, owner, actor) = "{id} belongs to {owner}, so {actor} cannot edit it", "{id} 由 {owner} 负责，{actor} 不能编辑它";
    ask_in_note(next) = "ask for it in a note: {next}", "请在备注中提出：{next}";
    already_belongs(issue, worker) = "{issue} already belongs to {worker}", "{issue} 已由 {worker} 负责";
    to_move(next) = "to move it: {next}", "如需转交：{next}";
    already_waits(id, role) = "{id} already waits for {role}", "{id} 已在等待 {role} 认领";
    claim_it(next) = "claim it: {next}", "认领它：{next}";
    claimed_by_twin(issue, holder) = "{issue} is already claimed by {holder}, and teamctl cannot tell you from that worker", "{issue} 已被 {holder} 认领，而 teamctl 无法区分你和该工作者";
    name_each_worker() = "if that claim is yours, carry on; workers that share a role each need their own --agent NAME", "如果是你认领的，继续即可；同一角色的多个工作者须各用自己的 --agent NAME";
    already_claimed(issue, holder) = "{issue} is already claimed by {holder}", "{issue} 已被 {holder} 认领";
    carry_on(next) = "a claim succeeds only once; if it is yours, carry on: {next}", "认领只会成功一次；如果是你认领的，继续即可：{next}";
    assigned_to(issue, role) = "{issue} is assigned to {role}", "{issue} 已分配给 {role}";
    main_can_move(next) = "Main Thread can move it: {next}", "Main Thread 可以转交它：{next}";
    that_role_resolves(role) = "that role resolves it, with --as {role}; Main Thread can reassign or drop it", "应由该角色用 --as {role} 解决；Main Thread 可以重新分配或放弃它";
    same_as_holder(holder) = "teamctl could not tell you from {holder}, whose writes would still count", "teamctl 将无法区分你和 {holder}，对方的写入仍会生效";
    add_own_name() = "add --agent NAME, with a name of your own", "请加上 --agent NAME，使用你自己的名字";
    meant_for(role) = "for {role}", "建议 {role}";
    unclaimed_by(role) = "{role} unclaimed", "{role} 未认领";
    to_verify(role) = "{role} to verify", "待 {role} 验证";
    dropped() = "dropped", "已放弃";
}

// Readiness and blocks.
messages! {
    not_ready(id, obstacle) = "{id} is not ready: {obstacle}", "{id} 尚未就绪：{obstacle}";
    find_other_work(next) = "find other work with `{next}`, or repeat it with --anyway REASON", "用 `{next}` 查找其他工作，或加上 --anyway REASON 重试";
    not_ready_to_claim(obstacle, next) = "it cannot be claimed yet, because {obstacle}; next: {next}", "暂时不能认领，因为{obstacle}；下一步：{next}";
    is_verified(id) = "{id} is verified", "{id} 已通过验证";
    waits_for_verification(id) = "{id} waits for verification", "{id} 正在等待验证";
    was_dropped(id) = "{id} was dropped", "{id} 已被放弃";
    does_not_exist(id) = "{id} does not exist", "{id} 不存在";
    cannot_be_read(id) = "{id} cannot be read", "{id} 无法读取";
    needs_unverified(id) = "it depends on {id}, which waits for verification", "它依赖的 {id} 正在等待验证";
    needs_unfinished(id, status) = "it depends on {id}, which is {status}", "它依赖的 {id} 状态是 {status}";
    needs_work_of(id) =
        "it needs {id}, whose work is not merged here",
        "它依赖 {id}，而后者的工作成果尚未合并到这里";
    bring_the_work(land, start) =
        "bring that work here, as `{land}` does for the main checkout, or get a worktree that has it: `{start}`",
        "请把该工作成果合并过来（主检出目录可用 `{land}`），或获取一个包含它的工作树：`{start}`";
    nothing_to_land(id) = "{id} has no verified work to land", "{id} 没有可合入的已验证工作成果";
    needs_dropped(id) = "it depends on {id}, which was dropped", "它依赖的 {id} 已被放弃";
    needs_missing(id) = "it depends on {id}, which does not exist", "它依赖的 {id} 不存在";
    needs_unreadable(id) = "it depends on {id}, which cannot be read", "它依赖的 {id} 无法读取";
    needs(id) = "it depends on {id}", "它依赖 {id}";
    scope_overlaps(id) = "its scope overlaps that of {id}, which is claimed", "它的范围与已被认领的 {id} 重叠";
    block_never_lifts(fact) = "{fact}, so a block on it would never lift", "{fact}，等待它的阻塞永远不会解除";
    name_unfinished() = "name an unfinished issue, or leave out --on", "请指定未完成的问题，或去掉 --on";
    not_blocked(id, status) = "{id} is {status}, not blocked", "{id} 的状态是 {status}，并未阻塞";
    waits_for_person(id, question) = "{id} waits for a person: {question}", "{id} 正在等待人工答复：{question}";
    person_answers(next) = "a person answers with: {next}", "须由人来答复：{next}";
}

// Closing, and its evidence.
messages! {
    nothing_to_verify(id, status) = "{id} is {status}, so there is nothing to verify yet", "{id} 的状态是 {status}，还没有可验证的内容";
    wait_until_resolved(next) = "wait until it is resolved: {next}", "请等到它解决之后：{next}";
    already_verified(id, role) = "{id} was already verified by {role}", "{id} 已由 {role} 验证";
    reopen_if_wrong(next) = "if it is not right after all: {next}", "如果发现仍有不妥：{next}";
    gated(id) = "{id} has a human gate, so only Main Thread may verify it", "{id} 设有人工关卡，只有 Main Thread 可以验证";
    own_work(id, role) = "{id} was resolved by {role}, and no role verifies its own work", "{id} 由 {role} 解决，任何角色都不能验证自己的工作";
    not_yours_to_verify(id, role) = "{id} is not for {role} to verify", "{id} 不应由 {role} 验证";
    leave_to(role, next) = "leave it to {role}: {next}", "请交给 {role}：{next}";
    verdict_needs_evidence() = "a verdict needs evidence of its own", "验证结论需要有自己的证据";
    add_what_you_saw() = "add --evidence TEXT with what you checked and saw", "请用 --evidence TEXT 写明你检查了什么、看到了什么";
    still_active(id, status) = "{id} is still {status}", "{id} 的状态仍是 {status}";
    add_what_you_found(next) = "add what you found: {next}", "补充你的发现：{next}";
    nothing_to_drop(id) = "{id} is finished, so there is nothing to drop", "{id} 已经结束，无需放弃";
    archive_finished(next) = "archive finished work: {next}", "归档已完成的工作：{next}";
    only_main_drops() = "only Main Thread drops an issue", "只有 Main Thread 可以放弃问题";
    say_why_drop(next) = "say why it should go: {next}", "请说明应当放弃的理由：{next}";
    supersedes_itself(id) = "{id} cannot supersede itself", "{id} 不能取代自身";
    name_successor() = "name the issue that replaces it", "请指定取代它的问题";
    only_verified_archived(id, status) = "{id} is {status}; only verified work is archived", "{id} 的状态是 {status}；只有已验证的工作才能归档";
    resolve_or_drop(next) = "resolve it first, or abandon it: {next}", "请先解决，或者放弃它：{next}";
    already_archived(id) = "{id} is already archived", "{id} 已经归档";
    see_what_is_left(next) = "see what is left: {next}", "查看还剩哪些：{next}";
    awaits_verifier(id, role) = "{id} still waits for {role} to verify it", "{id} 仍在等待 {role} 验证";
    poses_as_captured(mark) = "only evidence that teamctl captured may say `{mark}`", "只有 teamctl 自己采集的证据才能含有 `{mark}`";
    reword_or_run() = "reword it, or have teamctl run the command with --run CMD", "请换一种写法，或用 --run CMD 让 teamctl 运行该命令";
    run_failed(command, ending) = "`{command}` failed: {ending}", "`{command}` 失败：{ending}";
    see_log(log) = "see {log}", "详见 {log}";
    check_not_run(id, check) = "{id} has a check that was not run: {check}", "{id} 有一项检查尚未运行：{check}";
    run_checks() = "add --run-checks; if you cannot run commands here, leave it to someone who can", "请加上 --run-checks；如果这里无法运行命令，请留给能运行的人";
    run_checks_or_hand_over(next) = "add --run-checks; if you cannot run commands here, say where the work is and hand it over: {next}", "请加上 --run-checks；如果这里无法运行命令，请说明成果所在位置并转交：{next}";
    no_evidence(id) = "{id} cannot be marked as passed with no evidence", "没有证据，不能把 {id} 标记为通过";
    add_evidence() = "add --evidence TEXT or --run CMD; to resolve what cannot be checked, --unverifiable WHY", "请加上 --evidence TEXT 或 --run CMD；解决无法检查的问题请用 --unverifiable WHY";
}

// Editing, seats and undoing.
messages! {
    only_main_edits_closed(id, status) = "{id} is {status}; only Main Thread edits closed work", "{id} 的状态是 {status}；只有 Main Thread 可以编辑已关闭的工作";
    add_instead(next) = "add to it instead: {next}", "可以改为追加备注：{next}";
    no_change(id) = "that would change nothing in {id}", "这不会对 {id} 做出任何改动";
    give_new_value(next) = "give a new value; see `{next}`", "请给出新的值；参见 `{next}`";
    checks_locked(id) = "only Main Thread changes the checks, criteria, task type, exclusions or verifier of {id} once it has been assigned or claimed", "{id} 被分配或认领之后，只有 Main Thread 可以修改它的检查、验收标准、任务类型、排除项或验证者";
    say_what_is_wrong_with_checks(next) = "say what is wrong with them: {next}", "请说明这些检查有何不妥：{next}";
    nothing_to_judge(id) = "that role would have nothing to verify on {id}", "该角色在 {id} 上没有可验证的工作";
    name_another_verifier() = "name a role that did not do the work, before the issue is verified", "请在问题通过验证之前，指定没有做这项工作的角色";
    waits_for_itself(id) = "{id} cannot wait for itself", "{id} 不能等待自身";
    wait_for_each_other(other, id) = "{other} already waits for {id}, so neither could start", "{other} 已在等待 {id}，这样两者都无法开始";
    remove_dependency(next) = "remove one of the dependencies; see `{next}`", "请去掉其中一项依赖；参见 `{next}`";
    scope_outside(glob) = "the scope `{glob}` must name files inside the project", "范围 `{glob}` 必须指向项目之内的文件";
    scope_unclosed(glob, bracket) = "the scope `{glob}` has a `{bracket}` that is never closed", "范围 `{glob}` 中有未闭合的 `{bracket}`";
    scope_too_wide(glob, limit) = "the scope `{glob}` has more than {limit} alternatives", "范围 `{glob}` 的备选项超过 {limit} 个";
    write_glob() = "write a glob from the project root, such as 'src/export/**'", "请从项目根目录写起，例如 'src/export/**'";
    main_has_no_seat() = "Main Thread is never a seat", "Main Thread 不占席位";
    name_other_role(next) = "name another role; `{next}` shows the seats", "请指定其他角色；`{next}` 会列出所有席位";
    not_your_seat(role) = "only Main Thread or {role} changes that seat", "只有 Main Thread 或 {role} 可以修改该席位";
    ask_main() = "ask Main Thread, in a report if need be", "请向 Main Thread 提出，必要时提交一份报告";
    successor_mismatch() = "a seat has a successor when it is replaced, and only then", "席位被替换时必须有接替者，其他时候则不能有";
    give_both() = "give --status replaced and --replaced-by NAME together", "请同时给出 --status replaced 和 --replaced-by NAME";
    seat_holds_claim(role, claim, status) = "{role} holds {claim}, so its seat cannot be {status}", "{role} 持有 {claim}，其席位不能设为 {status}";
    move_work_first(next) = "move that work first: {next}", "请先转交该工作：{next}";
    irreversible(action, id) = "your last step {action} {id}, and that cannot be undone", "你的上一步是对 {id} 的 {action} 操作，无法撤销";
    name_other_report(next) = "name another report: {next}", "请指定另一份报告：{next}";
    cannot_undo(version, id, action, why) = "v{version} of {id} ({action}) cannot be undone: {why}", "{id} 的 v{version}（{action}）无法撤销：{why}";
    since_then(actor, step) = "since then {actor} {step}", "此后 {actor} 又执行了 {step}";
    edited_by_hand() = "the same part of it has since been edited by hand", "同一部分此后被手工修改过";
    say_what_is_wrong(next) = "say what is wrong instead: {next}", "可以改为说明哪里不对：{next}";
}

// Merging.
messages! {
    picked_twice() = "--ours and --theirs pick for the same thing", "--ours 和 --theirs 指向了同一对象";
    give_each_an_id() = "give each an ID of its own", "请分别为它们指定不同的 ID";
    namesakes(key) = "{key}: two different reports have this id", "{key}：两份不同的报告使用了这个 id";
    conflict(subject, part, ours, theirs) = "{subject}: {part}\n  ours:   {ours}\n  theirs: {theirs}", "{subject}：{part}\n  我方（ours）：  {ours}\n  对方（theirs）：{theirs}";
    unmerged(conflicts) = "both sides changed the same thing, so nothing was written\n{conflicts}", "双方修改了同一处，因此未写入任何内容\n{conflicts}";
    pick_for_each(next) = "pick for each with `{next}` or `--theirs ID`; without an ID the flag picks for all", "请用 `{next}` 或 `--theirs ID` 逐一选择；不带 ID 则对全部生效";
    its_status() = "its status", "状态";
    its_holder() = "its holder", "持有者";
    its_text() = "its text", "文本";
    its_folder() = "its folder", "所在文件夹";
    the_description() = "the description", "描述";
    the_section(heading) = "the section “{heading}”", "“{heading}”一节";
    the_notes_of(role) = "the notes of {role}", "{role} 的备注";
    text_around_table() = "the text around the table", "表格前后的文本";
    closed_without_new_proof() = "one side closed it, and the other asks for more proof", "一方已将其关闭，另一方却要求更多证据";
    stage_held(status, worker, verification) = "{status}, held by {worker} (verification {verification})", "{status}，由 {worker} 持有（验证状态 {verification}）";
    stage_unheld(status, worker, verification) = "{status}, with {worker} (verification {verification})", "{status}，由 {worker} 负责（验证状态 {verification}）";
    stage_with_checks(stage, checks) = "{stage}, with the checks {checks}", "{stage}，检查为 {checks}";
}

// Migration.
messages! {
    duplicate_id(path) = "{path} has the same id as another schema 1 report", "{path} 与另一份 schema 1 报告的 id 相同";
    remove_wrong_copy(next) = "remove or rename the wrong copy; `{next}` lists both", "请删除或重命名错误的那一份；`{next}` 会列出两者";
    link_is_gone(id) = "it depended on {id}, which does not exist, so that link is gone", "它依赖的 {id} 不存在，该链接已被移除";
    ambiguous_link(link, key, choices, chosen) = "`{link}` in {key} is ambiguous: it can mean {choices}, and leads to {chosen}", "{key} 中的 `{link}` 有歧义：可能指 {choices}，现指向 {chosen}";
    or() = " or ", " 或 ";
    priority_unread(was, now) = "priority was `{was}`, which cannot be read, so it is {now}", "优先级原为 `{was}`，无法识别，现设为 {now}";
    priority_from_queue(was, now) = "priority was `{was}`, which cannot be read, so it is {now}, as in its queue row", "优先级原为 `{was}`，无法识别，现按队列中的记录设为 {now}";
    verification_unrecorded() = "verification was not recorded", "没有验证记录";
    verification_twice() = "verification was given twice", "验证状态出现了两次";
    verification_unproven(was) = "verification was `{was}` with no evidence", "验证状态原为 `{was}`，却没有证据";
    verification_not_allowed(was, status) = "verification was `{was}`, which status {status} does not allow", "验证状态原为 `{was}`，而状态 {status} 不允许该值";
    so_awaits_verification(fact, role) = "{fact}, so it is resolved and waits for {role} to verify it", "{fact}，因此设为 resolved，等待 {role} 验证";
    so_verification_is(fact, now) = "{fact}, so it is {now}", "{fact}，因此设为 {now}";
    shared_name(path) = "it was {path}, and another file has the same name", "它原为 {path}，另有一个文件与之同名";
    status_replaced(was, now) = "status was `{was}`, and is now {now}", "状态原为 `{was}`，现为 {now}";
    owner_replaced(was) = "owner was `{was}`, which is no role, so it is Main Thread", "负责角色原为 `{was}`，但没有这个角色，现设为 Main Thread";
}

// Written into reports, in the ledger's language.
messages! {
    not_verifiable(why) = "Not verifiable: {why}", "无法验证：{why}";
    way_back() = "Revert the changed files, and reopen the issue.", "还原修改的文件，并重新打开该问题。";
    filing_undone() = "its filing was undone", "提交该问题的操作已撤销";
    keeps_coming_back(attempts, from, to) = "After {attempts} attempts {from} and {to} keep handing it back.", "已尝试 {attempts} 次，{from} 和 {to} 仍在互相退回。";
    keeps_failing(attempts) = "After {attempts} attempts the fix still fails verification.", "已尝试 {attempts} 次，修复仍未通过验证。";
    still_not_done(attempts) = "After {attempts} attempts it is still not done.", "已尝试 {attempts} 次，仍未完成。";
    keeps_being_reopened(attempts) = "After {attempts} attempts it keeps being reopened.", "已尝试 {attempts} 次，仍被反复重新打开。";
    ask_at_cap(trouble, latest) = "{trouble} Retry with guidance, reassign or drop? Latest: {latest}", "{trouble}是给出指导后重试、重新分配，还是放弃？最近一次：{latest}";
    ask_at_cap_with_files(trouble, files, latest) = "{trouble} Retry with guidance, reassign or drop? Files: {files}. Latest: {latest}", "{trouble}是给出指导后重试、重新分配，还是放弃？文件：{files}。最近一次：{latest}";
}
