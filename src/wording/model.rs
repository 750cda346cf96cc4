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
}
