//! What the command line and the MCP server say themselves.

messages! {
    no_command(typed) = "there is no command `{typed}`", "没有 `{typed}` 这条命令";
    use_command(command) = "use `{command}`", "请用 `{command}`";
    see_help() = "see `teamctl --help`", "请查看 `teamctl --help`";
    as_in(example, name) = "as in: {example}; see `teamctl {name} --help`", "例如：{example}；请查看 `teamctl {name} --help`";
    edit_cannot(flag) = "what {flag} sets changes through a step of its own", "{flag} 所设置的内容要通过专门的步骤修改";
    no_labels() = "issues have no labels, types or milestones", "问题没有标签、类型或里程碑";
    repeat_without(flag) = "repeat it without {flag} and its value", "请去掉 {flag} 及其值后重试";
    missing(arguments) = "missing: {arguments}", "缺少：{arguments}";
    given_twice(argument) = "{argument} is given twice", "{argument} 给了两次";
    not_together(argument, other) = "{argument} cannot be used with {other}", "{argument} 不能与 {other} 同时使用";
    needs_value(argument) = "{argument} needs a value", "{argument} 需要一个值";
    not_one_of(value, argument, choices) = "{argument} takes one of {choices}, not `{value}`", "{argument} 只能是 {choices} 之一，不能是 `{value}`";
    no_option(flag) = "there is no option {flag}; if that is the text, put it last, after `--`", "没有 {flag} 这个选项；如果它是正文，请把它放在最后，前面加 `--`";
    no_option_but(flag, near) = "there is no option {flag}; did you mean {near}?", "没有 {flag} 这个选项；是想用 {near} 吗？";
    one_too_many(word) = "`{word}` is one argument too many; put text with spaces in quotes", "多出了参数 `{word}`；带空格的文字请加引号";
    unreadable_arguments(why) = "the arguments cannot be read: {why}", "无法读取参数：{why}";
    no_number(word) = "`{word}` is not a number that it takes", "`{word}` 不是它能接受的数字";
    give_whole_number() = "give a whole number above zero", "请给出大于零的整数";
    no_text_before(flag, next) = "{flag} has no text before {next}", "{flag} 与 {next} 之间没有文字";
    give_text_or_join(name) = "give the text; if that is it, use --{name}=TEXT or --{name}-file", "请给出文字；如果它就是正文，请用 --{name}=TEXT 或 --{name}-file";
    stdin_once() = "standard input can feed only one flag", "标准输入只能供一个选项使用";
    other_text_in_file() = "put the other text in a file", "请把另一段文字放进文件";
    name_a_text_file() = "name a UTF-8 text file, or `-` for standard input", "请指定 UTF-8 文本文件，或用 `-` 表示标准输入";
    not_utf8() = "the file is not UTF-8", "文件不是 UTF-8 编码";
    file_over_limit(path, size) = "{path} is over the limit of {size} MiB", "{path} 超过了 {size} MiB 的上限";
    name_its_path() = "keep long text in a file and name its path instead", "请把长文本留在文件里，只写它的路径";
    now_is_no_time() = "TEAMCTL_NOW is not a time", "TEAMCTL_NOW 不是时间";
    write_time_like() = "write it like 2027-01-02T09:00:00Z", "请写成 2027-01-02T09:00:00Z 的形式";
    role_is_empty() = "--as is empty", "--as 为空";
    name_a_role() = "name a role, such as main, dev or test", "请指定角色，如 main、dev 或 test";
    output_lost(error) = "error[io]: the command ran, but its output could not be written: {error}", "error[io]: 命令已执行，但输出无法写出：{error}";

    would_write(file) = "would write {file}", "将写入 {file}";
    wrote(file) = "wrote {file}", "已写入 {file}";
    open_in_browser() = "open that address in a browser; Ctrl-C stops the board", "请在浏览器中打开该地址；按 Ctrl-C 停止看板";

    no_terminal_to_ask() = "this starts the programs above, and there is no terminal to ask on", "此命令会启动上面的程序，但没有终端可供确认";
    repeat_with_yes() = "read them, then repeat it with --yes", "请先阅读，再加 --yes 重试";
    start_question() = "Start? [y/N]", "开始吗？[y/N]";
    nothing_started() = "nothing was started", "没有启动任何程序";
    answer_y() = "answer y to start", "回答 y 即可开始";
    repeat_command() = "repeat the command", "请重试这条命令";
    summary_is(handle) = "summary: {handle}", "总结：{handle}";
    take_the_work(land, branch) = "to take the work: {land}, or git merge {branch}", "取用成果：{land}，或 git merge {branch}";
    resume_then_run(resume, run) = "next: {resume}, then {run} again", "下一步：{resume}，然后再次 {run}";

    no_tool(name) = "there is no tool called {name}", "没有名为 {name} 的工具";
    no_argument(key, tool) = "`{key}` is not an argument of {tool}", "`{key}` 不是 {tool} 的参数";
    tool_takes(keys) = "it takes {keys}; commands and files are for the CLI only", "它接受 {keys}；命令和文件只能在命令行中使用";
    action_needs(key) = "this action needs `{key}`", "这个操作需要 `{key}`";
    see_schema() = "see the tool's input schema", "请查看该工具的输入 schema";
    session_failed(error) = "the MCP session failed: {error}", "MCP 会话失败：{error}";
    host_starts_mcp(setup) = "an MCP host starts this command; see `{setup}`", "这条命令由 MCP 宿主启动；请查看 `{setup}`";
}
