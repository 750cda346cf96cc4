//! What `hosts/` says.

messages! {
    // `setup`
    trust_in_codex() =
        "Codex: trust this project when it asks; until then it ignores .codex/.",
        "Codex：在它询问时信任这个项目；在此之前它会忽略 .codex/。";
    approve_hooks_in_codex() =
        "Codex: approve the hooks with /hooks; it skips unapproved ones silently.",
        "Codex：用 /hooks 批准这些钩子；未批准的钩子会被悄悄跳过。";
    trust_in_claude() =
        "Claude Code: trust this folder, and approve the `teamctl` MCP server when it asks.",
        "Claude Code：信任这个目录，并在它询问时批准 `teamctl` MCP 服务器。";
    cannot_merge_into(cause) = "it cannot be merged into: {cause}", "无法把配置并入该文件：{cause}";
    correct_the_file() =
        "correct the file, then repeat the command",
        "请改正该文件，再重新执行命令";
    use_server_tables() =
        "write each server in `mcp_servers = {{…}}` as a table of its own, such as [mcp_servers.NAME]",
        "请把 `mcp_servers = {{…}}` 中的每个服务器写成单独的表，例如 [mcp_servers.NAME]";
    wrong_kind(key) = "`/{key}` is not of the documented kind", "`/{key}` 的类型与文档所述不符";
    behind_a_symlink(part, path) =
        "the {part} was left out, since a symlink leads {path} away from the project's own files of that kind",
        "没有安装 {part}，因为符号链接使 {path} 指向了项目自身的同类文件之外";
    git_ignores(paths) =
        "git ignores some of these files, so worktrees and clones will lack them; to commit them: git add -f {paths}",
        "其中一些文件被 git 忽略，工作树和克隆中将不会有它们；若要提交：git add -f {paths}";
    part_stays(part, path) =
        "the {part} in {path} stays, since it is not as setup writes it",
        "{path} 中的 {part} 已保留，因为它与 setup 写入的内容不同";
}
