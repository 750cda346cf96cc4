//! The board: its guards over HTTP, and its page in a real browser.

use crate::{field::field_ledger, support::*};
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Child,
};

const HOSTILE: &str = "<script>window.ran=1</script> <img src=x onerror=window.ran=1>\n\n[click](javascript:window.ran=1) [tab](JAVA&#9;script:x) \
    [data](data:text/html,x) ![picture](https://example.invalid/x.png) [fine](https://example.invalid/)\n\n<iframe src=//example.invalid></iframe>";

struct Board {
    process: Child,
    url: String,
}

impl Board {
    fn start(team: &Team) -> Self {
        team.write("../hostile", HOSTILE);
        team.ok("report new '</script><img src=x onerror=window.ran=1>' --slug hostile --body-file ../hostile");
        let mut process = team.command("board").spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self { process, url }
    }

    /// `request` has TOKEN and HOST for the right ones.
    fn send(&self, request: &str, host: &str) -> String {
        let (address, token) = self
            .url
            .strip_prefix("http://")
            .unwrap()
            .split_once("/?token=")
            .unwrap();
        let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
        write!(
            stream,
            "{} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n",
            request.replace("TOKEN", token),
            host.replace("HOST", address)
        )
        .unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

#[test]
fn it_serves_only_the_ledger_and_only_for_its_token_and_host() {
    let team = Team::new();
    let board = Board::start(&team);
    assert!(board.url.starts_with("http://127.0.0.1:"));
    for (request, host, status) in [
        ("GET /?token=TOKEN", "HOST", 200),
        ("GET /", "HOST", 403),
        ("GET /present?token=TOKENx", "HOST", 403),
        ("GET /?token=TOKEN", "example.invalid", 403),
        ("POST /?token=TOKEN", "HOST", 405),
        ("GET /AGENTS.md?token=TOKEN", "HOST", 404),
        ("GET /report?token=TOKEN&id=../AGENTS.md", "HOST", 404),
    ] {
        assert!(
            board
                .send(request, host)
                .starts_with(&format!("HTTP/1.1 {status}")),
            "{request} at {host}"
        );
    }
    let page = board.send("GET /?token=TOKEN", "HOST");
    has(&page, "content-security-policy: default-src 'none'");
    lacks(&page, "<img");
}

#[test]
fn report_text_is_rendered_without_markup_unsafe_links_or_images() {
    let team = Team::new();
    let page = Board::start(&team).send("GET /report?token=TOKEN&id=hostile", "HOST");
    let page: serde_json::Value =
        serde_json::from_str(page.split_once("\r\n\r\n").unwrap().1).unwrap();
    let html = page["html"].as_str().unwrap();
    has(html, "&lt;script&gt;");
    ["<script", "<img", "<iframe"]
        .iter()
        .for_each(|tag| lacks(html, tag));
    assert_eq!(
        (
            html.matches("href=").count(),
            html.matches("href=\"https://example.invalid/").count()
        ),
        (2, 2)
    );
}

#[test]
fn mermaid_draws_dependencies_and_keeps_titles_text() {
    let team = Team::new();
    team.all("report new 'a \"b\"] 中' --slug a\nreport new b --depends-on a");
    assert_eq!(
        team.ok("report list --format mermaid"),
        "flowchart LR\n  n0[\"a #34;b#34;#93; 中<br>issue-a, open\"]\n  n1[\"b<br>issue-b, open\"]\n  n0 --> n1\n"
    );
}

#[test]
#[ignore = "needs the field ledger, Chromium and the npm packages of tests/node"]
fn it_works_in_a_browser_live_and_exported() {
    let team = field_ledger();
    let board = Board::start(&team);
    team.ok("board --export ../board.html");
    has(
        &team.sh(&format!(
            "node '{PROJECT}/tests/node/board.js' '{}' ../board.html",
            board.url
        )),
        "the claim appeared",
    );
}

#[test]
fn an_export_replaces_only_an_export_and_keeps_paths_literal() {
    let team = Team::new();
    team.all("report new a\nreport resolve a@1 --result r --evidence '2*3*4' --changed pkg/__init__.py\nboard --export out.html\nboard --export out.html");
    ["strong>init", "em>3"]
        .iter()
        .for_each(|markup| lacks(&team.read("out.html"), markup));
    team.refused(3, "board --export ROSTER.md");
}
