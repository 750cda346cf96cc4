//! What `model/` says.

counts! {
    errors = "error", "个错误";
    files = "file", "个文件";
    issues = "issue", "个问题";
    reports = "report", "份报告";
}

messages! {
    /// A refusal with its hint, where both go into a remark.
    with_hint(message, hint) = "{message}; {hint}", "{message}；{hint}";

    github_token() = "a GitHub token", "GitHub 令牌";
    gitlab_token() = "a GitLab token", "GitLab 令牌";
    aws_access_key_id() = "an AWS access key id", "AWS 访问密钥 ID";
    anthropic_api_key() = "an Anthropic API key", "Anthropic API 密钥";
    openai_api_key() = "an OpenAI API key", "OpenAI API 密钥";
    openai_style_api_key() = "an OpenAI-style API key", "OpenAI 风格的 API 密钥";
    slack_token() = "a Slack token", "Slack 令牌";
    slack_webhook_url() = "a Slack webhook URL", "Slack webhook 地址";
    stripe_live_key() = "a Stripe live key", "Stripe 正式密钥";
    google_api_key() = "a Google API key", "Google API 密钥";
    npm_token() = "an npm token", "npm 令牌";
    pypi_token() = "a PyPI token", "PyPI 令牌";
    hugging_face_token() = "a Hugging Face token", "Hugging Face 令牌";
    aliyun_access_key_id() = "an Aliyun access key id", "阿里云 AccessKey ID";
    tencent_cloud_secret_id() = "a Tencent Cloud secret id", "腾讯云 SecretId";
    json_web_token() = "a JSON Web Token", "JSON Web Token";
    private_key() = "a private key", "私钥";
    password_in_url() = "a password in a URL", "URL 中的密码";

    duty_of_main() = "triage, integration, delivery", "分诊、集成、交付";
    duty_of_product() = "scope and acceptance criteria", "范围与验收标准";
    duty_of_design() = "interface and interaction", "界面与交互";
    duty_of_design_standards() = "the design system and its document", "设计系统及其文档";
    duty_of_dev() = "implementation", "实现";
    duty_of_dev_standards() = "AGENTS.md and repository rules", "AGENTS.md 与仓库规则";
    duty_of_test() = "reproduction, verification, remaining risk", "复现、验证、后续风险";
    duty_of_support() = "README and user guidance", "README 与用户指引";
    duty_of_pm() = "git scope, versions, releases", "git 范围、版本、发布";
    duty_of_skill() = "skill files", "技能文件";

    not_a_role(name) = "`{name}` is not a role", "`{name}` 不是角色";
    choose_a_role(roles) =
        "use one of: {roles}; or add it under [[roles]] in .teamctl/config.toml",
        "请使用其中之一：{roles}；或在 .teamctl/config.toml 的 [[roles]] 下添加它";
    did_you_mean_or(nearest, hint) =
        "did you mean {nearest}? Otherwise {hint}",
        "是否想用 {nearest}？否则{hint}";
    placeholder(text) = "`{text}` is a placeholder", "`{text}` 是占位符";
    fill_in_placeholder() = "write what it stands for in its place", "请把它换成实际内容";
    name_your_agent() =
        "give --agent a name of your own, such as dev-1",
        "请给 --agent 一个你自己的名字，例如 dev-1";
    not_an_id() = "that is not a report id", "这不是报告 id";
    list_the_ids(command) = "list the ids with `{command}`", "用 `{command}` 列出各个 id";
    agent_is_not_a_role(path, name) =
        "{path}: [agents.{name}] is neither `default` nor a role",
        "{path}：[agents.{name}] 既不是 `default`，也不是角色";
    agent_needs_a_command(path, name) =
        "{path}: [agents.{name}] needs a `command` or a `preset`",
        "{path}：[agents.{name}] 需要 `command` 或 `preset`";

    bad_agent_id() =
        "an agent or thread id is one line of at most 200 bytes",
        "agent id 或线程 id 只能有一行，且不超过 200 字节";
    check_agent_and_thread() =
        "check --agent and --thread",
        "请检查 --agent 和 --thread";
    the_agent_id() = "the agent or thread id", "agent id 或线程 id";
    /// The Chinese needs no `step`, and prints none of it.
    role_required(step) =
        "say which role you are to {step}",
        "这一步需要说明你的角色{step:.0}";
    repeat_with_role() =
        "repeat it with --as ROLE (main, dev, test, …), or set TEAMCTL_ROLE",
        "请加上 --as ROLE（main、dev、test 等）重试，或设置 TEAMCTL_ROLE";

    the_slug() = "the slug", "短名";
    slug_rules(chosen_slug_bytes, example) =
        "use up to {chosen_slug_bytes} of a-z, 0-9 and single hyphens, as in `{example}`",
        "请使用 a-z、0-9 和单个连字符，最多 {chosen_slug_bytes} 个字符，例如 `{example}`";
    not_a_slug(chosen) = "`{chosen}` is not a slug", "`{chosen}` 不是有效的短名";

    bad_role_name(bad) =
        "`{bad}` cannot name a role: start with a letter, use letters, digits, hyphens and single spaces, and avoid words that YAML reads as true, false or null",
        "`{bad}` 不能用作角色名：请以字母开头，只用字母、数字、连字符和单个空格，并避开会被 YAML 读作 true、false 或 null 的词";
    role_name_taken(wanted, role) =
        "`{wanted}` already names {role}",
        "`{wanted}` 已经是 {role} 的名字";
    short_name_fixed(role) = "the short name of {role} is fixed", "{role} 的简称不能更改";

    correct_that_line(settings_path) =
        "correct that line of {settings_path}",
        "请修正 {settings_path} 的这一行";
    name_agent_after_role() =
        "name it after a role, such as dev; the reviewer is [agents.test]",
        "请用角色名命名，例如 dev；评审者是 [agents.test]";
    check_not_defined(check) =
        "the check `{check}` is not defined",
        "检查 `{check}` 没有定义";
    define_the_check(name, settings_path) =
        "add `{name} = \"COMMAND\"` under [checks] in {settings_path}",
        "请在 {settings_path} 的 [checks] 下添加 `{name} = \"COMMAND\"`";
    correct_the_file() = "correct the file", "请修正该文件";

    text_is_empty() = "the text is empty", "文本为空";
    give_some_text() = "give some text, or leave the option out", "请提供文本，或去掉该选项";
    text_too_large() =
        "the text is over the 8 MiB limit of a report",
        "文本超过了报告的 8 MiB 上限";
    keep_in_a_file() = "keep it in a file and name the path", "请把它存入文件，并写明路径";
    text_holds_nul() = "the text holds a NUL byte", "文本含有 NUL 字节";
    give_utf8() =
        "give UTF-8 text; name a binary file by its path",
        "请提供 UTF-8 文本；二进制文件请写明路径";
    not_one_line() =
        "the text has a line break where one line is needed",
        "这里只能写一行，但文本含有换行";
    keep_to_one_line() =
        "keep it to one line; put the rest in the body",
        "请只写一行，其余内容放入正文";
    line_too_long(bytes, limit) =
        "the line is {bytes} bytes; the limit is {limit}",
        "这一行有 {bytes} 字节，上限是 {limit}";
    shorten_the_line() = "shorten it; put the rest in the body", "请缩短它，其余内容放入正文";

    /// The Chinese needs no `noun`, and prints none of it.
    not_a_word(text, noun) =
        "`{text}` is not a {noun}",
        "`{text}` 不是可用的值{noun:.0}";
    use_one_of(choices) = "use one of: {choices}", "请使用其中之一：{choices}";

    holds_credential(kind) =
        "the text holds what looks like {kind}, and the ledger is shared through git",
        "文本中似乎含有凭据（{kind}），而台账会通过 git 共享";
    replace_credential(mark) =
        "write {mark} or a variable such as $TOKEN in its place, and repeat the command",
        "请把它换成 {mark} 或 $TOKEN 这样的变量，然后重试";

    not_a_time() = "not a time", "不是有效的时间";
    not_a_span(text) = "`{text}` is not a length of time", "`{text}` 不是有效的时长";
    write_a_span() =
        "write it like 90s, 15m, 2h or 1d",
        "请写成 90s、15m、2h 或 1d 的形式";
}
