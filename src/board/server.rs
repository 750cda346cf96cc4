//! Serves the board to this machine only: on loopback, under its own host name, and for the token.

use super::page;
use crate::{
    context::{Context, Options},
    model::{Code, Error, Handle, Priority, Result, Word},
    query::{list::Filter, overview},
    render::{Failure, to_json},
    store::watch::Watch,
    wording::{Suggestion, briefing as say},
};
use axum::{
    Router,
    extract::{Query, State},
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use std::{
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
    time::Duration,
};
use tokio::sync::watch;

const PAGE_SIZE: usize = 50;
/// The first page carries this many cards; the script asks for the rest.
const FIRST_CARDS: usize = 600;
/// A poll is answered after this long even if nothing changed, since claims go stale by themselves.
const POLL: Duration = Duration::from_secs(30);

pub struct Server {
    listener: TcpListener,
    shared: Arc<Shared>,
}

struct Shared {
    options: Options,
    port: u16,
    token: String,
    /// Counts the ledger's changes.
    changes: watch::Receiver<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameters {
    token: String,
    since: u64,
    id: String,
    search: String,
    role: String,
    priority: String,
    page: usize,
}

impl Parameters {
    /// The page sends an empty value for "any".
    fn filter(&self) -> Result<Filter> {
        let given = |value: &String| (!value.is_empty()).then(|| value.clone());
        let priority = given(&self.priority).map(|word| Priority::parse(&word));
        Ok(Filter {
            all: true,
            owner: given(&self.role),
            priority: Vec::from_iter(priority.transpose()?),
            named: given(&self.search),
            ..Filter::default()
        })
    }
}

impl Server {
    /// `options` name the ledger, which is opened anew for each request.
    pub fn bind(options: Options, port: u16) -> Result<Self> {
        let failed = |error: std::io::Error| {
            Code::Io.error(say::port_unusable(port, error), say::leave_out_port())
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
        let mut files = Watch::start(Context::open(&options)?.root())?;
        let (counter, changes) = watch::channel(0);
        std::thread::spawn(move || {
            while !counter.is_closed() {
                if files.wait(POLL) {
                    counter.send_modify(|count| *count += 1);
                }
            }
        });
        let shared = Shared {
            options,
            port: listener.local_addr().map_err(failed)?.port(),
            token: page::secret()?,
            changes,
        };
        Ok(Self {
            listener,
            shared: Arc::new(shared),
        })
    }

    pub fn url(&self) -> String {
        format!(
            "http://127.0.0.1:{}/?token={}",
            self.shared.port, self.shared.token
        )
    }

    pub fn serve(self) -> Result<()> {
        let serve = || {
            self.listener.set_nonblocking(true)?;
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()?
                .block_on(async {
                    axum::serve(
                        tokio::net::TcpListener::from_std(self.listener)?,
                        Router::new().fallback(answer).with_state(self.shared),
                    )
                    .await
                })
        };
        serve().map_err(|error: std::io::Error| {
            Code::Io.error(say::board_stopped(error), say::start_again())
        })
    }
}

impl Shared {
    /// The host name keeps out web pages that point a name of their own at this machine.
    fn admits(&self, headers: &HeaderMap, token: &str) -> bool {
        let host = headers
            .get(header::HOST)
            .and_then(|host| host.to_str().ok())
            .and_then(|host| host.strip_suffix(&format!(":{}", self.port)));
        let difference = token
            .bytes()
            .zip(self.token.bytes())
            .fold(0, |found, (given, wanted)| found | (given ^ wanted));
        matches!(host, Some("127.0.0.1" | "localhost"))
            && token.len() == self.token.len()
            && difference == 0
    }

    fn body(&self, path: &str, asked: &Parameters, nonce: &str) -> Result<String> {
        let generation = *self.changes.borrow();
        let context = Context::open(&self.options)?;
        match path {
            "/" => {
                let (start, end) = page::around(nonce);
                let mut present = overview::present(&context)?;
                // With cards left out, the script must not take the page for current.
                let since = (present.cards.len() <= FIRST_CARDS).then_some(generation);
                present.cards.truncate(FIRST_CARDS);
                Ok([
                    start,
                    page::data("present", &present),
                    page::data("live", &serde_json::json!({ "since": since })),
                    end,
                ]
                .concat())
            }
            "/present" => Ok(to_json(&overview::present(&context)?)),
            "/past" => {
                let first = asked.page.saturating_mul(PAGE_SIZE);
                Ok(to_json(&overview::past(
                    &context,
                    &asked.filter()?,
                    first..first.saturating_add(PAGE_SIZE),
                )?))
            }
            "/report" => Ok(to_json(&page::report(
                &context.read()?.find(&Handle::parse(&asked.id)?)?,
                &context.settings().roles,
            ))),
            _ => Code::NotFound.fail(
                say::no_such_page(),
                say::open_address(Suggestion::to("board")),
            ),
        }
    }
}

async fn answer(
    State(shared): State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    let asked = Query::<Parameters>::try_from_uri(&uri)
        .map(|query| query.0)
        .unwrap_or_default();
    if !shared.admits(&headers, &asked.token) {
        return (
            StatusCode::FORBIDDEN,
            say::open_whole_address(Suggestion::to("board")),
        )
            .into_response();
    }
    if method != Method::GET && method != Method::HEAD {
        return (StatusCode::METHOD_NOT_ALLOWED, say::read_only()).into_response();
    }
    let nonce = page::secret().unwrap_or(shared.token.clone());
    let path = uri.path().to_owned();
    let policy = format!("{}; frame-ancestors 'none'", page::policy(&nonce));
    let body = if path == "/changed" {
        let mut changes = shared.changes.clone();
        let _ = tokio::time::timeout(POLL, changes.wait_for(|count| *count != asked.since)).await;
        Ok(changes.borrow().to_string())
    } else {
        tokio::task::spawn_blocking(move || shared.body(&path, &asked, &nonce))
            .await
            .expect("a panic ends the process")
    };
    let kind = if body.is_ok() && uri.path() == "/" {
        "text/html; charset=utf-8"
    } else {
        "application/json"
    };
    let failure = |error: Error| {
        (
            if matches!(error.code.exit_code(), 2 | 5) {
                StatusCode::NOT_FOUND
            } else {
                StatusCode::CONFLICT
            },
            to_json(&Failure { error }),
        )
    };
    let (status, body) = body.map_or_else(failure, |body| (StatusCode::OK, body));
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, &policy),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (status, headers, body).into_response()
}
