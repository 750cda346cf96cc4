//! What `commands/` says.

counts! {
    more_issues = "more issue", "个问题";
}

messages! {
    run(command) = "run `{command}`", "运行 `{command}`";
    and_more(count, command) = "and {count}: {command}", "另有 {count}：{command}";
    see_what_waits(command) = "see what needs attention with `{command}`", "用 `{command}` 查看待办事项";
    note_instead(command) = "say what is wrong instead: {command}", "请改为说明哪里有误：{command}";

    same_title(issue) = "{issue} is active and has the same title", "{issue} 尚未关闭，且标题相同";
    note_or_slug(note) = "add to it with `{note}`, or file another with --slug NAME",
        "用 `{note}` 补充内容，或加上 --slug NAME 另建一个";
    move_needs_reason(issue, owner) = "{issue} belongs to {owner}, so moving it needs a reason",
        "{issue} 属于 {owner}，转交时需要说明原因";
    add_reason() = "add --reason TEXT", "请加上 --reason TEXT";
    replaces_already(list) = "--{list} already replaces that list", "--{list} 已经会替换该列表";
    leave_out_clear(list) = "leave out --clear {list}", "请去掉 --clear {list}";
    criteria_replaced() = "--accept replaces the whole list of criteria; the history keeps the old one",
        "--accept 会替换整个验收标准列表；旧列表保留在历史记录中";
    scope_overlaps(issue, holder) = "that scope overlaps {issue}, which {holder} holds",
        "该范围与 {holder} 持有的 {issue} 重叠";
    narrow_or_wait(wait) = "narrow it, or wait: {wait}", "请缩小范围，或等待：{wait}";
    dependent_waits(issue) = "{issue} depends on it, and is not ready until an edit removes that",
        "{issue} 依赖于它，在编辑去掉该依赖之前不会就绪";
    current_version(handle) = "this is the current version, {handle}", "这是当前版本 {handle}";

    holder_alike(issue) = "teamctl cannot tell you from the holder of {issue}; workers that share a role each need --agent NAME",
        "teamctl 无法区分你和 {issue} 的持有者；同一角色的每个工作者都需要自己的 --agent NAME";
    nothing_ready(role) = "nothing is ready for {role}", "没有可供 {role} 认领的问题";
    nothing_active(role) = "nothing is ready for {role}: there is no active issue",
        "没有可供 {role} 认领的问题：当前没有未关闭的问题";
    it_is_blocked() = "it is blocked", "已被阻塞";
    it_is_held(holder) = "it is held by {holder}", "由 {holder} 持有";
    it_is_for(role) = "it is for {role}", "应由 {role} 处理";
    sleep_until_work(wait) = "sleep until there is work: {wait}", "休眠直到有工作：{wait}";

    unverifiable_with_evidence() = "work is either unverifiable or has evidence", "工作要么无法验证，要么附有证据，不能兼有";
    leave_one_out() = "leave out --unverifiable, or the evidence", "请去掉 --unverifiable 或证据";
    no_changed_files(cause) = "no changed files are recorded, because {cause}", "未记录修改的文件，原因：{cause}";
    work_still_waits(issue, list) = "work such as {issue} still waits: {list}", "仍有工作等待验证，例如 {issue}：{list}";
    not_in_resolved(issue) = "{issue} is not in resolved/", "{issue} 不在 resolved/ 中";
    branch_not_updated(cause, hint) = "the ledger's branch was not brought up to date: {cause}; {hint}",
        "台账分支未能更新：{cause}；{hint}";
    seat_unchanged(role) = "that would change nothing in the seat of {role}", "这不会改变 {role} 的席位";
    give_seat_values() = "give --status, --notes or --replaced-by", "请给出 --status、--notes 或 --replaced-by";

    nothing_to_restore(id) = "the file of {id} has all that the journal has, so nothing is missing",
        "{id} 的文件已包含写入日志中的全部内容，没有缺失";
    undo_renamed(id) = "your last step cannot be undone: a merge has since renamed its report to {id}",
        "无法撤销你的上一步：合并已将该报告改名为 {id}";
    undo_seat() = "your last step changed a seat, and that cannot be undone", "你的上一步修改了席位，无法撤销";
    set_seat_or_name(undo) = "set the seat again, or name a report: {undo}", "请重新设置席位，或指定一份报告：{undo}";
    no_step(actor) = "this clone has no recent step of {actor} to undo", "此克隆中没有 {actor} 近期可撤销的步骤";
    no_step_on(actor, id) = "this clone has no recent step of {actor} on {id} to undo",
        "此克隆中没有 {actor} 近期在 {id} 上可撤销的步骤";
    give_same_actor(log) = "give the --as and --agent that the step was taken with; `{log}` shows them",
        "请使用执行该步骤时的 --as 和 --agent；可用 `{log}` 查看";
    builds_on_it(id) = "{id} builds on it", "{id} 以它为基础";
    scope_now_held(holder, id) = "{holder} now holds its scope, for {id}", "它的范围现由 {holder} 为 {id} 持有";
    too_common(path) = "that text is part of what holds {path} together, such as a key or a role",
        "该文本是 {path} 结构的一部分，例如键名或角色";
    give_longer_text() = "give a longer text, or edit that file by hand first", "请给出更长的文本，或先手动编辑该文件";

    fix_with_staged() = "--fix repairs files, not git's index", "--fix 修复的是文件，而不是 git 的暂存区";
    fix_then_add(fix) = "run `{fix}`, then `git add`", "请先运行 `{fix}`，再运行 `git add`";
    nothing_staged() = "the ledger has a branch of its own, so none of it is staged here",
        "台账有自己的分支，因此这里没有暂存它的任何内容";
    copy_edited(path, root) = "warning: {path} was edited in this worktree's copy of the ledger, which is not used; undo that, and make the change with teamctl or in {root}",
        "警告：{path} 是在此工作树的台账副本中修改的，该副本不会被使用；请撤销修改，改用 teamctl 或在 {root} 中修改";
    branch_needs_git() = "a ledger can have a branch only in a git repository", "只有在 git 仓库中台账才能有自己的分支";
    git_init_first() = "run `git init` first", "请先运行 `git init`";
    not_movable(path) = "{path} is not a sound schema 1 report in its folder, so the branch could not hold it",
        "{path} 不是位于正确目录中的有效 schema 1 报告，无法放入该分支";
    migrate_first(migrate, validate) = "run `{migrate}`, and correct what `{validate}` finds",
        "请运行 `{migrate}`，并改正 `{validate}` 发现的问题";
    branch_only_here(sync, cause) = "the branch is only here, until the next `{sync}`: {cause}",
        "在下次 `{sync}` 之前，该分支只存在于本地：{cause}";
    symlink_left(path, text) = "{path} is a symlink, and was left alone; add this to the file it points at:\n{text}",
        "{path} 是符号链接，未作改动；请把以下内容加入它指向的文件：\n{text}";
}
