//! What is said of proof.

messages! {
    proven() = "a check fails without the work and passes with it", "没有这项工作时检查失败，有了之后通过";
    passing() = "the checks pass, and would without the work", "检查通过，但没有这项工作也会通过";
    tests_changed() =
        "the checks pass only with its changes to tests, or to what steers them",
        "只有在改动了测试或左右测试的文件之后，检查才通过";
    written() = "no check ran", "没有运行任何检查";

    no_grade(id, cause) = "the proof of {id} has no grade: {cause}", "{id} 的证明没有评级：{cause}";
    passes_only_with(id, files) =
        "the checks of {id} pass only with its changes to {files}",
        "{id} 的检查只有在它改动了 {files} 之后才通过";
    passes_only_with_theirs(other, id, files) =
        "the checks of the finished {other} still pass only because {id} changes {files}",
        "已完成的 {other} 的检查之所以仍能通过，只是因为 {id} 改动了 {files}";
    explained(grade, meaning) = "proof: {grade} ({meaning})", "证明：{grade}（{meaning}）";
    pass_with_failure(number) = "the evidence says that criterion {number} failed", "证据表明验收标准 {number} 未通过";
    fail_it_instead() = "give --fail, or correct the evidence", "请改用 --fail，或更正证据";
    fails_on_remarks() = "its reviewer failed it, but gave only minor findings", "评审者判定不通过，但只给出了次要意见";
    is_flaky(command) =
        "`{command}` is flaky: it failed and then passed on the same files, so that failure does not count",
        "`{command}` 不稳定：它在相同的文件上先失败后通过，因此那次失败不计";
    needs_a_change() = "nothing changed, and this issue needs a change", "没有任何改动，而该问题需要改动";
    changed_nothing(id) = "{id} changed no file", "{id} 没有改动任何文件";

    breaks(id, failure) = "it breaks the finished {id}: {failure}", "它破坏了已完成的 {id}：{failure}";
    mend_or_retire(command) =
        "if that check is out of date, Main Thread retires it: {command}",
        "如果该检查已过时，可由 Main Thread 将其撤销：{command}";
    failed_before(command, id) =
        "`{command}`, a check of {id}, fails with or without this work",
        "{id} 的检查 `{command}` 无论有没有这项工作都会失败";

    settings_changed(names, path, id) =
        "{names} in {path} has changed since the checks of {id} were set",
        "自 {id} 的检查设定以来，{path} 中的 {names} 已被修改";
    restore_or_accept(command) =
        "put the settings back, or have Main Thread accept them: {command}",
        "请还原设置，或请 Main Thread 接受这一修改：{command}";

    audit_runs(commit) =
        "audit runs these on {commit} in a scratch worktree, and any that fails on earlier commits too:",
        "audit 将在临时工作树中对 {commit} 运行以下命令，失败的命令还会在更早的提交上运行：";
    audited(commit, issues, commands, broken) =
        "audited {commit}; issues: {issues}, commands: {commands}, failing: {broken}",
        "已审计 {commit}；问题：{issues}，命令：{commands}，失败：{broken}";
    not_audited(ids) =
        "not audited, since this commit's history does not show their work: {ids}",
        "以下问题未审计，因为该提交的历史中没有它们的工作成果：{ids}";
    check_is_gone(check, id) =
        "{check}, a check of {id}, is not in the settings and is not run",
        "{id} 的检查 {check} 不在设置中，因此不会运行";
    fails_on(command, commit, ending, log) =
        "`{command}` fails on {commit} ({ending}, log {log})",
        "`{command}` 在 {commit} 上失败（{ending}，日志 {log}）";
    broken_by(commit, subject) = "broken by {commit} \"{subject}\"", "破坏它的提交是 {commit}“{subject}”";
    broken_by_issue(commit, subject, id) =
        "broken by {commit} \"{subject}\", the work of {id}",
        "破坏它的提交是 {commit}“{subject}”，即 {id} 的工作成果";
    never_passed() = "no earlier commit was found on which it passes", "没有找到能使它通过的更早提交";
    not_bisected(command, cause) = "`{command}` could not be bisected: {cause}", "无法对 `{command}` 二分查找：{cause}";
    is_check_of(ids) = "a check of {ids}", "它是 {ids} 的检查";
    were_reopened(ids) = "reopened {ids}", "已重新打开 {ids}";
    reopen_or_retire(reopen, retire) =
        "`{reopen}` reopens them; Main Thread retires a check that is out of date with `{retire}`",
        "`{reopen}` 会重新打开这些问题；过时的检查可由 Main Thread 用 `{retire}` 撤销";
}
