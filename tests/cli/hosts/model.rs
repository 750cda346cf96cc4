//! A scripted model on loopback.

use super::dialects::{Dialect, OUTPUT_TOKENS};
use serde_json::Value;
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Mutex},
};

/// What the model does next.
#[derive(Clone)]
pub enum Step {
    Say(String),
    /// Calls the host's shell tool.
    Shell(String),
    /// Calls a tool. Codex's may have a namespace, as in `collaboration.wait_agent`.
    Tool(&'static str, Value),
    /// Answers 429.
    Limit,
    /// Answers 503.
    Outage,
    /// Takes the step, and reports this many input tokens.
    Costing(u64, Box<Step>),
}

pub fn say(text: &str) -> Step {
    Step::Say(text.into())
}

pub fn shell(command: &str) -> Step {
    Step::Shell(command.into())
}

#[derive(Clone, Debug)]
pub struct Request {
    /// A sub-agent has its own. Empty for a host that names none.
    pub thread: String,
    pub is_sub_agent: bool,
    pub body: String,
    /// How many requests this thread has made before.
    pub turn: usize,
}

#[derive(Default)]
struct Served {
    requests: Vec<Request>,
    tokens: u64,
    answers: u64,
}

pub struct Model {
    pub address: SocketAddr,
    served: Arc<Mutex<Served>>,
}

impl Model {
    pub fn start(mut script: impl FnMut(&Request) -> Step + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let served = Arc::<Mutex<Served>>::default();
        let shared = served.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let answer = Posted::read(&stream)
                    .and_then(|posted| shared.lock().unwrap().answer(posted, &mut script));
                let missing = "HTTP/1.1 404 Not Found\r\nconnection: close\r\n\r\n";
                let _ = stream.write_all(answer.as_deref().unwrap_or(missing).as_bytes());
            }
        });
        Self { address, served }
    }

    /// Those that the script answered.
    pub fn requests(&self) -> Vec<Request> {
        self.served.lock().unwrap().requests.clone()
    }

    /// The last request of each thread, which has all that the thread was told.
    pub fn threads(&self) -> Vec<Request> {
        let requests = self.requests();
        let last = |first: &Request| requests.iter().rfind(|it| it.thread == first.thread);
        let firsts = requests.iter().filter(|it| it.turn == 0);
        firsts.filter_map(last).cloned().collect()
    }

    /// All that it has reported, in and out.
    pub fn tokens(&self) -> u64 {
        self.served.lock().unwrap().tokens
    }
}

impl Served {
    fn answer(&mut self, posted: Posted, script: impl FnOnce(&Request) -> Step) -> Option<String> {
        let dialect = Dialect::of(posted.head.split([' ', '?']).nth(1)?)?;
        let body: Value = serde_json::from_str(&posted.body).ok()?;
        // A host asks for a title or the like with no tools.
        let step = if body["tools"].is_null() && dialect != Dialect::Responses {
            say("ok")
        } else {
            let request = self.request(posted);
            self.requests.push(request.clone());
            script(&request)
        };
        self.answers += 1;
        let (input, step) = match step {
            Step::Limit => return Some(dialect.limit()),
            Step::Outage => {
                return Some(
                    "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\n\r\n".into(),
                );
            }
            Step::Costing(input, step) => (input, *step),
            step => (100 + self.answers, step),
        };
        self.tokens += input + OUTPUT_TOKENS;
        Some(dialect.answer(step, &body["model"], self.answers, input))
    }

    fn request(&self, posted: Posted) -> Request {
        let first = |names: &[&str]| names.iter().find_map(|name| posted.header(name));
        let agent = "x-claude-code-agent-id";
        let thread = first(&["thread-id", agent, "x-claude-code-session-id"]).unwrap_or_default();
        let earlier = self.requests.iter().filter(|it| it.thread == thread);
        Request {
            turn: earlier.count(),
            thread: thread.into(),
            is_sub_agent: first(&[agent, "x-codex-parent-thread-id"]).is_some(),
            body: posted.body,
        }
    }
}

struct Posted {
    head: String,
    body: String,
}

impl Posted {
    fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let mut posted = Self {
            head: String::new(),
            body: String::new(),
        };
        while reader.read_line(&mut posted.head).ok()? > "\r\n".len() {}
        let length = posted.header("content-length")?.parse().ok()?;
        reader.take(length).read_to_string(&mut posted.body).ok()?;
        Some(posted)
    }

    fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(": "));
        headers.find_map(|(key, value)| key.eq_ignore_ascii_case(name).then_some(value))
    }
}

/// A model with a list of steps for each thread, in the order in which the threads first ask.
pub fn by_thread(scripts: Vec<Vec<Step>>) -> Model {
    let mut threads = vec![];
    Model::start(move |request| {
        if request.turn == 0 {
            threads.push(request.thread.clone());
        }
        let place = threads.iter().position(|it| *it == request.thread).unwrap();
        let step = scripts.get(place).and_then(|steps| steps.get(request.turn));
        step.cloned().unwrap_or(say("done"))
    })
}
