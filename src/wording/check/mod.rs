//! What `check/` finds, and how findings are summed up. A `next` is a suggested command.

pub mod rules;

counts! {
    warnings = "warning", "个警告";
    steps = "step", "步";
    findings = "finding", "处不合规项";
    closed_reports = "closed report", "份已关闭的报告";
    current_reports = "schema 1 report", "份 schema 1 报告";
    other_files = "other file", "个其他文件";
}

// One report.
messages! {
    and() = " and ", " 和 ";
    or() = " or ", " 或 ";
    correct_then_fix(next) = "correct the report's errors, then run `{next}`", "先改正该报告的错误，再运行 `{next}`";
    lacks_keys(keys) = "the front matter lacks `{keys}`", "前置元数据缺少 `{keys}`";
    correct_or_migrate(next) = "correct it by hand, or let `{next}` record it as unverified", "手工改正，或让 `{next}` 将其记为未验证";
    owner_is(owner) = "`owner` is `{owner}`", "`owner` 的值是 `{owner}`";
    not_an_id(id, example) = "`{id}` is not an id like `{example}`", "`{id}` 不是形如 `{example}` 的 id";
    no_title() = "there is no `# title`", "缺少 `# 标题`";
    status_for_type(kind, status) = "a {kind} cannot be {status}", "{kind} 的状态不能是 {status}";
    verification_for_status(verification, status, allowed) = "`{verification}` does not go with status {status}, which takes {allowed}", "`{verification}` 与状态 {status} 不符，该状态只允许 {allowed}";
    passed_without_evidence() = "`verification_status` is passed, but there is no evidence", "`verification_status` 为 passed，却没有证据";
    open_with_owner(owner) = "the issue is open, but its owner is {owner}", "问题的状态是 open，负责角色却是 {owner}";
    belongs_in(status, folder) = "the status is {status}, so the file belongs in {folder}/", "状态是 {status}，文件应放在 {folder}/ 中";
    looks_like(credential) = "this looks like {credential}", "此处疑似{credential}";
    template_text(line) = "`{line}` is template text", "`{line}` 是模板中的占位文字";
}

// The reports together.
messages! {
    journal_is_ahead(files) = "the journal is ahead of {files}, this one included", "有 {files}落后于写入日志，包括此文件";
    older_active(status, format) = "this {status} issue is in an older format ({format})", "这个状态为 {status} 的问题使用旧格式（{format}）";
    older_closed(reports, format) = "{reports} in an older format ({format}), this one included", "有 {reports}使用旧格式（{format}），包括这一份";
    strays(files) = "{files} among the reports that the protocol takes for one, this one included", "报告之中混有 {files}，会被协议当作报告，包括此文件";
    also_in(id, paths) = "{id} is also in {paths}", "{id} 还出现在 {paths}";
    dangling(key, id) = "`{key}` names {id}, which does not exist", "`{key}` 指向的 {id} 不存在";
    write_with_prefix(id) = "write it as issue-{id}", "应写作 issue-{id}";
    cycle(issues) = "these issues wait for each other: {issues}", "这些问题互相等待：{issues}";
    uncovered() = "it is archived, but no integration summary covers it", "它已归档，却没有任何集成总结涵盖它";
}

// The roster and the queue.
messages! {
    no_seats() = "there is no `yaml` block with a seat", "没有包含席位的 `yaml` 代码块";
    in_seat(role, flaw) = "the seat of {role}: {flaw}", "{role} 的席位：{flaw}";
    start_with_schema() = "start the block with `schema_version: 1`", "请让代码块以 `schema_version: 1` 开头";
    remove_seat() = "remove this seat by hand", "请手工删除此席位";
    replaced_by_nobody(role) = "the seat of {role} is replaced, but `replaced_by` names nobody", "{role} 的席位已被替换，但 `replaced_by` 没有写明接替者";
    second_seat(role, line) = "{role} already has the seat on line {line}", "{role} 在第 {line} 行已有席位";
    owner_without_seat(role, roster) = "{role} owns this issue, but has no seat in {roster}", "{role} 负责此问题，却在 {roster} 中没有席位";
    claim_without_seat(role, status, id) = "the seat of {role} is {status}, but that role holds {id}", "{role} 的席位状态是 {status}，该角色却持有 {id}";
    seat_dangling(role, id) = "the seat of {role} points at {id}, which does not exist", "{role} 的席位指向的 {id} 不存在";
    silent(holder, silence) = "{holder} holds it, and has been silent for {silence}", "{holder} 持有它，但已有 {silence} 没有动静";
    if_gone(next) = "if that worker is gone: {next}", "如果该工作者已不在：{next}";
    conflict_markers() = "git left conflict markers in this file", "git 在此文件中留下了冲突标记";
    no_queue() = "the file does not exist", "该文件不存在";
    no_table() = "there is no table of active issues", "没有活动问题的表格";
    wrong_header() = "the table's header is not the protocol's", "表头与协议规定的不符";
    row_outside_table() = "this line is outside the table, but the protocol's own validator takes it for a row", "此行在表格之外，但协议自带的校验器会把它当作表格的一行";
    second_row(id) = "{id} has a second row", "{id} 有重复的行";
    row_of_inactive(id) = "{id} has a row, but is not an active issue", "{id} 在队列中有一行，却不是活动问题";
    no_row(id) = "{id} is active, but has no row", "{id} 是活动问题，却不在队列中";
    wrong_cell(column, id, found, wanted) = "`{column}` of {id} is `{found}`, but the report says `{wanted}`", "{id} 的 `{column}` 是 `{found}`，报告中却是 `{wanted}`";
    wrong_cell_count(id, count) = "the row of {id} has {count} cells, not 8", "{id} 所在的行有 {count} 个单元格，应为 8 个";
}

// Changes since a revision.
messages! {
    deleted(report) = "{report} was deleted", "{report} 已被删除";
    version_went_back(old, new) = "the version went back from {old} to {new}", "版本从 {old} 倒退到了 {new}";
    history_lost(version, step) = "the history has lost v{version}: {step}", "历史中丢失了 v{version}：{step}";
    version_not_raised(version) = "the report changed, but is still at version {version}", "报告已改动，版本却仍是 {version}";
    not_reopened(old, new) = "it went from {old} to {new} without being reopened", "它未经重新打开就从 {old} 变成了 {new}";
    too_few_steps(old, new, steps) = "it went from {old} to {new} in {steps}", "它只用 {steps}就从 {old} 变成了 {new}";
    closed_without_checks() = "it was closed without a run of its checks", "它没有运行检查就被关闭了";
    closed_past_gate() = "it was closed without Main Thread's verification, which its gate asks for", "它的关卡要求 Main Thread 验证，却未经验证就被关闭了";
}

// What `validate` and `migrate` print.
messages! {
    all_ok(reports) = "ok: {reports}", "通过：{reports}";
    tally(errors, warnings, reports) = "{errors}, {warnings} in {reports}", "{reports}中有 {errors}、{warnings}";
    after_fixing(count, tally) = "fixed {count}; {tally}", "已修复 {count} 处；{tally}";
    with_fixable(tally, count, next) = "{tally}; {count} can be fixed: {next}", "{tally}；其中 {count} 处可自动修复：{next}";
    fixable() = "fixable", "可自动修复";
    no_such_rule(name) = "there is no rule called `{name}`", "没有名为 `{name}` 的规则";
    the_rules_are(names) = "the rules are: {names}", "现有规则：{names}";
    explanation(name, severity, summary, remedy) = "{name} ({severity})\n{summary}\nfix: {remedy}", "{name}（{severity}）\n{summary}\n修复：{remedy}";
    upgraded(reports) = "{reports} brought to schema 1", "{reports}已升级到 schema 1";
    unverified(reports) = "{reports} had no record of verification, and claim none", "{reports}没有验证记录，也不声称已验证";
    mended(reports) = "{reports} mended", "{reports}已修正";
    moved(files) = "{files} moved to .teamctl/legacy/", "{files}已移至 .teamctl/legacy/";
    fixed(findings) = "{findings} fixed", "{findings}已修复";
    old_queue_kept(id) = "the old queue is kept whole in {id}, and QUEUE.md starts afresh", "旧队列已完整保存在 {id} 中，QUEUE.md 重新开始";
    review(id, judgement) = "review {id}: {judgement}", "请复核 {id}：{judgement}";
    nothing_to_migrate() = "nothing to migrate", "没有需要迁移的内容";
    next(next) = "next: {next}", "下一步：{next}";
}
