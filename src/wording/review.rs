//! What is said to and of reviewers, and of attached files.

// A reviewer's brief.
messages! {
    read_tests_first(files) =
        "Read these first. They are tests, or steer them, so see that none was weakened, skipped or removed:\n  - {files}",
        "请先读这些文件。它们是测试或左右测试的文件，请确认没有测试被削弱、跳过或删除：\n  - {files}";
    changed(path) = "changed: {path}", "已修改：{path}";
    deleted(path) = "deleted: {path}", "已删除：{path}";
    added(path) = "added: {path}", "新增：{path}";
    no_test_changed() = "The work changes no test file, so ask what tests it.", "这项工作没有改动测试文件，请查明它由什么来测试。";
    tests_unknown() = "The work cannot be read here, so its changes to tests are unknown.", "这里读不到工作成果，因此不知道它对测试做了哪些改动。";
    changed_nothing() = "The work changed no file. Pass it only if the issue needed no change.", "这项工作没有改动任何文件。只有该问题无需改动时才可通过。";
    has_no_grade() = "The proof has no grade: the checks may pass without the work.", "证明没有评级：没有这项工作，检查也可能通过。";
    be_sceptical() =
        "Take the work as unfinished until you have seen otherwise. Its summary is only a claim; look for code that special-cases a test.",
        "在亲眼确认之前，请把这项工作视为未完成。它的总结只是自述；请留意专门迎合测试的代码。";
    regraded(grade) = "\n\nThe runner graded it again, and this is what holds: {grade}", "\n\n运行器重新评级，以此为准：{grade}";
    answer_as_evidence() =
        "Answer each numbered criterion with its own --evidence \"1: what you saw\".",
        "请为每条带编号的验收标准各写一个 --evidence \"1: 你看到的情况\"。";
    answer_each() =
        "Give a line for each numbered criterion; a pass that skips one is no pass:\nCRITERION N: PASS|FAIL what you saw\n",
        "每条带编号的验收标准各写一行；漏掉任何一条都不算通过：\nCRITERION N: PASS|FAIL 你看到的情况\n";
    grade_findings() =
        "Give a line for each finding. A major one fails the work, and a minor one is filed for later:\nFINDING: major|minor file:line title\n",
        "每项发现各写一行。major 会使工作不通过，minor 会另行提交、留待以后处理：\nFINDING: major|minor 文件:行号 标题\n";
    answer_these(numbers) =
        "\n\nYour last answer gave no verdict on these criteria: {numbers}. Answer again, with a CRITERION line for each.",
        "\n\n你上一次的回答没有对这些验收标准给出结论：{numbers}。请重新回答，并为每一条写一行 CRITERION。";
}

// What came of a review.
messages! {
    reviewer_skipped(numbers) = "the reviewer gave no verdict on criteria: {numbers}", "评审者没有对这些验收标准给出结论：{numbers}";
    criterion(answer) = "criterion {answer}", "验收标准 {answer}";
    unanswered(numbers) = "criteria that the verifier did not answer: {numbers}", "验证者未回应的验收标准：{numbers}";
    see_tests_first(grade, command) = "{grade}; see {command}", "{grade}；见 {command}";
    failed_cases(cases) = "The cases that failed:\n  - {cases}", "失败的用例：\n  - {cases}";
    end_of_log(log, lines) = "The end of {log}:{lines}", "{log} 的结尾：{lines}";
    ungraded() = "with no grade", "没有评级";
}

// `--attach`.
messages! {
    cannot_attach(file, why) = "cannot attach {file}: {why}", "无法附上 {file}：{why}";
    is_no_file(file) = "cannot attach {file}: it is a folder or a special file", "无法附上 {file}：它是目录或特殊文件";
    name_a_file() = "name a file that exists, by its path from the current folder", "请给出一个已存在的文件，路径从当前目录算起";
    too_large(file, limit) = "cannot attach {file}: it is larger than {limit} MiB", "无法附上 {file}：它超过了 {limit} MiB";
    attach_less() = "compress it, or attach the part that matters", "请压缩它，或只附上关键部分";
}
