//! What `format/` says.

messages! {
    cr_alone() =
        "lines end with CR alone; save the file with LF or CRLF line ends",
        "各行只以 CR 结尾；请用 LF 或 CRLF 换行保存该文件";
    no_aliases() =
        "YAML anchors and aliases are not supported; write the value out",
        "不支持 YAML 锚点和别名；请直接写出值";
    correct_the_plan(command) =
        "correct the plan; `{command}` lists a task's fields",
        "请修正计划；`{command}` 会列出任务的各个字段";
    front_matter_would_be_too_large(id) =
        "{id} would pass the limit of 256 KiB of front matter",
        "{id} 的 front matter 将超过 256 KiB 的上限";
    report_would_be_too_large(id) = "{id} would pass the limit of 8 MiB", "{id} 将超过 8 MiB 的上限";

    bad_markers(begin, end) =
        "`{begin}` and `{end}` must each appear once, in that order",
        "`{begin}` 和 `{end}` 必须按此顺序各出现一次";
    correct_the_markers() =
        "restore the missing marker or remove the extra one, then repeat the command",
        "请补上缺少的标记或删去多余的标记，然后重试";

    yaml_block_unclosed() = "the `yaml` block is never closed", "`yaml` 代码块没有结束";
    no_roles_key() =
        "the first `yaml` block has no `roles:`",
        "第一个 `yaml` 代码块中没有 `roles:`";
    other_roster_schema(schema_version) =
        "this teamctl reads only `schema_version: {schema_version}`",
        "此版本的 teamctl 只能读取 `schema_version: {schema_version}`";
    write_each_seat() =
        "write each seat under `roles:` as `  - role: …` with one key a line",
        "请把每个席位写在 `roles:` 下，形如 `  - role: …`，每行一个键";
    seat_without_role() = "this seat has no `role`", "这个席位没有 `role`";

    correct_by_hand(command) =
        "correct the file by hand, then run `{command}`",
        "请手动修正该文件，然后运行 `{command}`";
    merge_or_settle(command) =
        "run `{command}`, or settle the conflict by hand",
        "请运行 `{command}`，或手动解决冲突";
    file_is_empty() = "the file is empty", "文件为空";
    newer_schema(newer, schema_version) =
        "`schema_version` is {newer}; this teamctl reads only {schema_version}",
        "`schema_version` 是 {newer}；此版本的 teamctl 只能读取 {schema_version}";
    id_differs_from_name(stated, id) =
        "`report_id` is `{stated}`, but the file is named `{id}.md`",
        "`report_id` 是 `{stated}`，但文件名是 `{id}.md`";
    older_format(path, generation) =
        "{path} is in an older format ({generation}), which can be read but not written",
        "{path} 使用旧格式（{generation}），只能读取，不能写入";
    run(command) = "run `{command}`", "请运行 `{command}`";

    no_front_matter() = "there is no front matter", "没有 front matter";
    keep_long_text_in_a_file() =
        "keep long text in a file and name its path instead",
        "请把长文本存入文件，改为写明路径";
    would_not_read_back(id) =
        "{id} would not read back as it was meant, so it was left alone",
        "{id} 写入后读回的内容会与本意不符，因此未作改动";
    validate_that_file(command) =
        "run `{command}` and correct what it finds in that file",
        "请运行 `{command}`，并修正它在该文件中发现的错误";

    key_missing(key) = "`{key}` is missing", "缺少 `{key}`";
    key_spelling(key) = "the key should be written `{key}: `", "这个键应写成 `{key}: `";
    bad_value(key, value, expected) =
        "`{key}` is `{value}`, which is not {expected}",
        "`{key}` 的值是 `{value}`，应为{expected}";
    value_spelling(key, value) =
        "`{key}` should be written `{value}`",
        "`{key}` 应写成 `{value}`";
    one_of(choices) = "one of {choices}", "以下之一：{choices}";
    whole_number_from(least) = "a whole number from {least}", "不小于 {least} 的整数";
    true_or_false() = "true or false", "布尔值 true 或 false";
    time_with_zone() =
        "a time with its zone, such as 2026-07-11T11:08:45Z",
        "带时区的时间，例如 2026-07-11T11:08:45Z";
    a_role() = "a role", "角色名";
    an_id() = "an id", "一个 id";
    yaml_would_misread(value, key) =
        "a YAML reader would misread `{value}` in `{key}`",
        "YAML 解析器会误读 `{key}` 中的 `{value}`";
    list_spelling(key) =
        "`{key}` should be written as `[]` or as `  - item` lines",
        "`{key}` 应写成 `[]` 或若干行 `  - item`";
    bare_ids(key, id) =
        "`{key}` should hold bare ids, such as `{id}`",
        "`{key}` 中应只写 id，例如 `{id}`";
    key_given_twice(key, first, second) =
        "`{key}` is given twice: `{first}` and `{second}`",
        "`{key}` 出现了两次：`{first}` 和 `{second}`";
    write_key_once(key) = "`{key}` should be written once", "`{key}` 只应写一次";

    plan_is_an_array() =
        "a plan is a JSON array of tasks, with no comments or Markdown fence",
        "计划是由任务组成的 JSON 数组，不能带注释或 Markdown 代码围栏";
    too_many_tasks(name, count, limit) =
        "{name} has {count} tasks; the limit is {limit}",
        "{name} 有 {count} 个任务，上限是 {limit}";
    split_the_plan() = "split the plan", "请拆分计划";
    no_task(name) = "{name} has no task", "{name} 中没有任务";
    fault_in_task(name, line, number, field, cause) =
        "{name}:{line}: task {number}{field}: {cause}",
        "{name}:{line}: 第 {number} 个任务{field}：{cause}";
    field_of_task(name, line, task, field) =
        "{name}:{line}: task {task}, `{field}`",
        "{name}:{line}: 任务 {task} 的 `{field}`";

    bad_template(error) = "the template cannot be used: {error}", "模板无法使用：{error}";
    correct_or_remove(path) = "correct or remove {path}", "请修正或删除 {path}";

    secret_too_short(fewest_characters) =
        "the text to redact has fewer than {fewest_characters} characters",
        "要抹除的文本少于 {fewest_characters} 个字符";
    give_whole_secret() =
        "give the whole secret, or add some of the text around it",
        "请给出完整的机密内容，或带上它前后的一些文字";
    secret_is_the_mark(mark) =
        "the text to redact is part of {mark}",
        "要抹除的文本是 {mark} 的一部分";
    give_the_secret() = "give the secret itself", "请给出机密内容本身";

    front_matter_too_large() =
        "the front matter is over the limit of 256 KiB",
        "front matter 超过了 256 KiB 的上限";
    front_matter_unclosed() =
        "the front matter has no closing `---`",
        "front matter 缺少结尾的 `---`";

    nested_too_deeply() = "the value is nested too deeply", "值的嵌套过深";
    several_documents() = "more than one YAML document", "YAML 文档不止一个";

    conflict_markers() =
        "git left conflict markers in this file",
        "git 在这个文件中留下了冲突标记";
    not_key_and_value() =
        "this line is not `key: value`",
        "这一行不是 `key: value` 的形式";
    invalid_yaml(key, cause) =
        "`{key}` is not valid YAML: {cause}",
        "`{key}` 不是有效的 YAML：{cause}";
    takes_one_value(key) =
        "`{key}` takes one value, not a list or a map",
        "`{key}` 只能有一个值，不能是列表或映射";
    must_be_a_list(key) =
        "`{key}` must be a list of text; quote each item",
        "`{key}` 必须是文本列表；请给每一项加上引号";
}
