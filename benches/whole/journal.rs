//! A long life of one ledger: how large its journal gets, and whether commands slow down.

use crate::{
    ledger,
    measure::{RUNS, Site, TEAMCTL, figure, header, median, row},
};
use serde_json::{Value, json};
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, Stdio},
};

const WRITES: usize = 100_000;
const EARLY_WRITES: usize = 1_000;
/// An issue is claimed once this many newer ones are filed, and resolved once that many are.
const OPEN: usize = 40;
const ACTIVE: usize = 50;
const SLACK_BYTES: u64 = 8 << 20;
const TIMED: [&str; 4] = [
    "report list",
    "report show #",
    "report note # Text",
    "report claim # --as dev --agent timed",
];

/// The journal's lengths in bytes, as seen after each write.
#[derive(Default)]
struct Sizes {
    last: u64,
    largest: u64,
    largest_commit: u64,
    compactions: usize,
    /// What the last compaction left.
    compacted: u64,
    /// The bound when the journal was largest, without the one commit.
    bound_at_largest: u64,
    /// The most by which it passed that bound.
    excess: u64,
}

impl Sizes {
    fn bound(&self) -> u64 {
        2 * self.compacted + SLACK_BYTES
    }

    fn observe(&mut self, root: &Path) {
        let state = root.join(".teamctl/state");
        let length = state.join("journal").metadata().unwrap().len();
        // The index starts with a checksum and a line of JSON.
        let mut line = String::new();
        let index = fs::File::open(state.join("index")).unwrap();
        BufReader::new(index).read_line(&mut line).unwrap();
        let progress: Value = serde_json::from_str(line.split_once(' ').unwrap().1).unwrap();
        let compacted = progress["compacted"].as_u64().unwrap();
        if compacted != self.compacted {
            self.compactions += 1;
            self.compacted = compacted;
            self.last = compacted;
        }
        self.largest_commit = self.largest_commit.max(length - self.last);
        self.excess = self.excess.max(length.saturating_sub(self.bound()));
        if length > self.largest {
            self.largest = length;
            self.bound_at_largest = self.bound();
        }
        self.last = length;
    }
}

/// Writes through one MCP server, which spares a process for each write.
struct Writer<'a> {
    site: &'a Site,
    server: Child,
    writes: usize,
    issues: usize,
    sizes: Sizes,
}

impl<'a> Writer<'a> {
    fn start(site: &'a Site) -> Self {
        let mut command = site.command(TEAMCTL, "mcp");
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        Self {
            site,
            server: command.spawn().unwrap(),
            writes: 0,
            issues: 0,
            sizes: Sizes::default(),
        }
    }

    fn write(&mut self, tool: &str, arguments: Value) {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let params = json!({ "name": tool, "arguments": arguments, "_meta": meta });
        let request =
            json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let input = self.server.stdin.as_mut().unwrap();
        input.write_all(format!("{request}\n").as_bytes()).unwrap();
        let mut answer = String::new();
        let mut output = BufReader::new(self.server.stdout.as_mut().unwrap());
        output.read_line(&mut answer).unwrap();
        assert!(answer.contains("\"isError\":false"), "{answer}");
        self.writes += 1;
        self.sizes.observe(&self.site.root);
    }

    /// Files one issue, and takes two older ones further: six writes, once enough are active.
    fn round(&mut self) {
        let number = self.issues;
        self.issues += 1;
        let body = ledger::prose(number, 1_000);
        let title = format!("n{number}");
        self.write(
            "new",
            json!({ "title": title, "body": body, "role": "test" }),
        );
        let text = ledger::prose(number, 200);
        if let Some(older) = number.checked_sub(OPEN) {
            let id = format!("n{older}");
            self.write("claim", json!({ "id": id, "role": "dev" }));
            self.write("note", json!({ "id": id, "text": text, "role": "dev" }));
        }
        if let Some(older) = number.checked_sub(ACTIVE) {
            let id = format!("n{older}@latest");
            self.write("note", json!({ "id": id, "text": text, "role": "dev" }));
            self.write(
                "resolve",
                json!({ "id": id, "result": text, "evidence": ["12 passed"], "role": "dev" }),
            );
            self.write(
                "verify",
                json!({ "id": id, "pass": true, "evidence": ["It exports"], "role": "test" }),
            );
        }
    }

    fn write_up_to(&mut self, writes: usize) {
        while self.writes < writes {
            self.round();
        }
        self.site.settle();
    }

    /// Times each command once, and leaves the open work as it was.
    fn time_commands(&mut self, run: usize) -> [f64; 4] {
        let id = format!("n{}", self.issues - run);
        let times = TIMED.map(|line| {
            let time = self.site.time(&line.replace('#', &id));
            self.sizes.observe(&self.site.root);
            time
        });
        self.site.run(&format!(
            "report release {id}@latest --as dev --agent timed"
        ));
        self.sizes.observe(&self.site.root);
        times
    }
}

impl Drop for Writer<'_> {
    /// `wait` closes the server's input, which ends it.
    fn drop(&mut self) {
        let _ = self.server.wait();
    }
}

fn bytes_below(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .map(|entry| bytes_below(&entry.unwrap().path()))
            .sum(),
        Err(_) => path.metadata().unwrap().len(),
    }
}

pub fn tables() {
    let writes = std::env::var("TEAMCTL_BENCH_WRITES").map_or(WRITES, |count| {
        count.parse().expect("TEAMCTL_BENCH_WRITES is a number")
    });
    let [young_site, site] = [(); 2].map(|()| {
        let site = Site::new(TEAMCTL);
        site.run("init");
        site.git("add -A");
        site.git("commit -qm seed");
        site
    });
    let mut young = Writer::start(&young_site);
    let mut writer = Writer::start(&site);
    young.write_up_to(EARLY_WRITES);
    writer.write_up_to(writes);
    // The two take turns, so that a drift of the machine's speed meets both.
    let (early, late): (Vec<[f64; 4]>, Vec<[f64; 4]>) = (1..=RUNS)
        .map(|run| (young.time_commands(run), writer.time_commands(run)))
        .unzip();
    let title = |writer: &Writer<'_>| format!("after {} writes", writer.writes);
    header(&["ms", &title(&young), &title(&writer)]);
    for (index, line) in TIMED.iter().enumerate() {
        let name = line.split(" #").next().unwrap();
        let middle =
            |runs: &[[f64; 4]]| figure(median(runs.iter().map(|times| times[index]).collect()));
        row(&[format!("`{name}`"), middle(&early), middle(&late)]);
    }

    let sizes = &writer.sizes;
    let files = ["agent-reports", "ROSTER.md"].map(|path| bytes_below(&site.root.join(path)));
    println!();
    header(&["", "MiB"]);
    for (name, bytes) in [
        ("The ledger's files", files.iter().sum()),
        ("The journal, at its largest", sizes.largest),
        (
            "Its bound then",
            sizes.bound_at_largest + sizes.largest_commit,
        ),
        ("The journal, at the end", sizes.last),
        ("Its bound then", sizes.bound() + sizes.largest_commit),
        ("The journal, as last compacted", sizes.compacted),
    ] {
        row(&[
            name.into(),
            format!("{:.2}", bytes as f64 / f64::from(1 << 20)),
        ]);
    }
    println!(
        "\nCompactions: {}. The bound is twice the compacted size, 8 MiB and one commit.",
        sizes.compactions
    );
    assert!(sizes.excess <= sizes.largest_commit, "the bound was passed");
}
