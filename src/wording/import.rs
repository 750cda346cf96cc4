//! What `import/` says.

messages! {
    // `migrate`
    not_a_time_zone(zone) = "`{zone}` is not a time zone", "`{zone}` 不是时区";
    give_a_time_zone() =
        "give a name such as Asia/Shanghai, or an offset such as +08:00",
        "请给出 Asia/Shanghai 这样的名称，或 +08:00 这样的偏移";
    zone_is_unknown(path) =
        "{path} has a local time, and there is no git history to take its zone from",
        "{path} 用的是本地时间，又没有 git 历史可用来推断时区";
    say_the_zone(command) =
        "say where it was written: {command}",
        "请说明它写于哪个时区：{command}";
    left_as_it_is(path, line, why) =
        "{path}:{line} was left as it is: {why}",
        "{path}:{line} 保持原样：{why}";
    migration_title() = "The ledger before migration", "迁移前的台账";

    // `plan`
    cycle(tasks) = "these tasks form a cycle: {tasks}", "这些任务构成了循环依赖：{tasks}";
    remove_a_dependency() = "remove one of the dependencies", "请去掉其中一个依赖";
    differs(task, issue) =
        "{task} differs from {issue}, which was left as it is",
        "{task} 与 {issue} 不一致，后者保持原样";
    same_title(task, twin) =
        "{task} has the same title as {twin}, which is active",
        "{task} 与尚未关闭的 {twin} 标题相同";
    id_is_repeated(number) = "task {number} has that id too", "第 {number} 个任务也用了这个 id";
    give_each_an_id() = "give each task its own id", "请给每个任务各起一个 id";
    already_imported(id, title) =
        "this plan already made {id} of it, which is active and titled “{title}”",
        "这份计划已经由它生成了 {id}，该问题尚未关闭，标题是“{title}”";
    use_another_id(command) =
        "for new work use another task_id; to change that issue: {command}",
        "若是新工作，请换一个 task_id；若要修改那个问题：{command}";
    unknown_dependency(name) =
        "`{name}` is neither a task of this plan nor an issue",
        "`{name}` 既不是这份计划里的任务，也不是已有的问题";
    correct_or_add() = "correct the id, or add that task", "请改正这个 id，或补上该任务";
    vague_criterion(task, word) =
        "{task}: nobody could test “{word}”, and the task has no check; say what to observe, or add one",
        "{task}：“{word}”无法检验，任务也没有检查；请写明要观察什么，或添加一项检查";
    no_criterion(task) =
        "{task}: there is no criterion, and the task has no check; say what to observe, or add one",
        "{task}：任务既没有验收标准，也没有检查；请写明要观察什么，或添加一项检查";
}
