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
}
