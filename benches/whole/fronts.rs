//! The other ways in: hooks, MCP tools, board pages, and `run`.

use crate::{
    ledger,
    measure::{RUNS, Site, TEAMCTL, figure, header, median, row},
    shapes,
};
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Stdio,
    time::Instant,
};

type Column = Vec<(String, String)>;

fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1e3
}

fn hooks(site: &Site) -> Column {
    let edit = json!({ "file_path": "src/n4/lib.rs", "old_string": "a", "new_string": "b" });
    let events = [
        ("start", json!({ "hook_event_name": "SessionStart" })),
        ("stop", json!({ "hook_event_name": "Stop" })),
        (
            "before a command",
            json!({ "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": { "command": "ls" } }),
        ),
        (
            "after a command",
            json!({ "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": { "command": "ls" } }),
        ),
        (
            "before an edit",
            json!({ "hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": edit }),
        ),
    ];
    let mut lines = vec![(
        "`report list`, to compare".to_owned(),
        "report list".to_owned(),
    )];
    for (number, (name, mut event)) in events.into_iter().enumerate() {
        event["session_id"] = "bench".into();
        site.write(&format!("../event{number}"), &event.to_string());
        lines.push((format!("hook: {name}"), format!("hook < ../event{number}")));
    }
    let times: Vec<Vec<f64>> = (0..3 * RUNS)
        .map(|_| lines.iter().map(|(_, line)| site.time(line)).collect())
        .collect();
    lines
        .into_iter()
        .enumerate()
        .map(|(index, (name, _))| {
            (
                name,
                figure(median(times.iter().map(|run| run[index]).collect())),
            )
        })
        .collect()
}

fn tools(site: &Site) -> Column {
    let mut server = site
        .command(TEAMCTL, "mcp")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut lines) = (
        server.stdin.take().unwrap(),
        BufReader::new(server.stdout.take().unwrap()).lines(),
    );
    let meta = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} });
    let mut ask = |name: &str, arguments: &Value| {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": name, "arguments": arguments, "_meta": meta } });
        milliseconds(|| {
            input.write_all(format!("{request}\n").as_bytes()).unwrap();
            let answer = lines.next().unwrap().unwrap();
            assert!(answer.contains("\"isError\":false"), "{answer}");
        })
    };
    let calls = |id: String| {
        let latest = format!("{id}@latest");
        [
            ("resume", json!({ "role": "dev" })),
            ("list", json!({})),
            ("show", json!({ "id": "n3" })),
            ("brief", json!({ "id": "n3" })),
            ("new", json!({ "title": id, "role": "test" })),
            ("claim", json!({ "id": id, "role": "dev" })),
            ("note", json!({ "id": id, "text": "Text" })),
            (
                "update",
                json!({ "id": latest, "action": "edit", "priority": "high" }),
            ),
            (
                "resolve",
                json!({ "id": latest, "result": "Text", "evidence": ["Text"], "role": "dev" }),
            ),
            (
                "verify",
                json!({ "id": latest, "pass": true, "evidence": ["Text"], "role": "test" }),
            ),
        ]
    };
    let times: Vec<_> = (0..RUNS)
        .map(|run| calls(format!("m{run}")).map(|(name, arguments)| ask(name, &arguments)))
        .collect();
    drop(input);
    server.wait().unwrap();
    let cell = |(index, (name, _)): (usize, (&str, Value))| {
        (
            format!("MCP: {name}"),
            figure(median(times.iter().map(|run| run[index]).collect())),
        )
    };
    calls(String::new())
        .into_iter()
        .enumerate()
        .map(cell)
        .collect()
}

fn pages(site: &Site) -> Column {
    let mut server = site
        .command(TEAMCTL, "board")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let url = BufReader::new(server.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let (address, token) = url
        .strip_prefix("http://")
        .unwrap()
        .split_once("/?")
        .unwrap();
    let cell = |(name, path): (&str, &str)| {
        let mut response = Vec::new();
        let mut get = || {
            response.clear();
            let mut stream = TcpStream::connect(address).unwrap();
            stream
                .write_all(
                    format!("GET /{path}{token} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n").as_bytes(),
                )
                .unwrap();
            stream.read_to_end(&mut response).unwrap();
            assert!(response.starts_with(b"HTTP/1.1 200"));
        };
        let time = median((0..RUNS).map(|_| milliseconds(&mut get)).collect());
        (
            format!("board: {name}"),
            format!("{} ({} KB)", figure(time), response.len().div_ceil(1_000)),
        )
    };
    let mut column: Column = [
        ("first page", "?"),
        ("history and charts", "past?"),
        ("a report", "report?id=n3&"),
    ]
    .map(cell)
    .into();
    server.kill().and_then(|()| server.wait()).unwrap();
    let export = "board --export ../board.html";
    column.push((
        "board: export".into(),
        format!(
            "{} ({:.0} MiB)",
            figure(site.time(export)),
            site.peak(export)
        ),
    ));
    column
}

pub fn table() {
    let sites = [ledger::usual(500, false), ledger::usual(10_000, false)]
        .into_iter()
        .chain(shapes::sites());
    let columns: Vec<Column> = sites
        .map(|site| [hooks(&site), pages(&site), tools(&site)].concat())
        .collect();
    header(&[&["ms", "500", "10,000"], &shapes::NAMES[..]].concat());
    for (index, (name, _)) in columns[0].iter().enumerate() {
        row(&[name]
            .into_iter()
            .chain(columns.iter().map(|column| &column[index].1))
            .collect::<Vec<_>>());
    }
}

/// Twelve independent tasks of two seconds each, four at a time: six seconds at best.
pub fn run() {
    let once = || {
        let site = shapes::planned(12, 100);
        let agent = json!([
            "sh",
            "-c",
            "sleep 2; n=src/${TEAMCTL_ISSUE#issue-}; mkdir -p $n; touch $n/made; echo STATUS: PASS"
        ]);
        site.write(
            ".teamctl/config.toml",
            &format!("[agents.default]\ncommand = {agent}\n"),
        );
        site.write(
            "../plan.json",
            &site
                .take("../plan.json")
                .replace("\"scope\"", "\"checks\":[\"test -d src\"],\"scope\""),
        );
        site.git("add -A");
        site.git("commit -qm seed");
        site.run("plan ../plan.json");
        site.time("run --yes --jobs 4")
    };
    let time = median((0..3).map(|_| once()).collect());
    println!(
        "12 two-second tasks at `--jobs 4`: {:.2} s, {:.2} times the ideal",
        time / 1e3,
        time / 6e3
    );
}
