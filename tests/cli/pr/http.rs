//! Just enough of an HTTP server: one JSON request for each connection.

use std::io::{BufRead, BufReader, Read, Write};

use serde_json::Value;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub method: String,
    pub path: String,
    query: String,
    headers: Vec<(String, String)>,
    pub body: Value,
}

pub struct Response {
    pub status: u16,
    /// Whole lines.
    pub headers: String,
    pub body: Value,
}

impl Response {
    pub fn new(status: u16, body: Value) -> Self {
        Self { status, headers: String::new(), body }
    }
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// From 1.
    pub fn page(&self) -> Option<usize> {
        self.query.split('&').find_map(|pair| pair.strip_prefix("page=")?.parse().ok())
    }
}

pub fn serve(mut stream: impl Read + Write, answer: impl FnOnce(Request) -> Response) {
    let Response { status, headers, body } = answer(read(&mut BufReader::new(&mut stream)));
    let body = body.to_string();
    let head =
        format!("Content-Type: application/json\r\nContent-Length: {}\r\nConnection: close", body.len());
    write!(stream, "HTTP/1.1 {status} Status\r\n{headers}{head}\r\n\r\n{body}").unwrap();
}

fn read(stream: &mut impl BufRead) -> Request {
    let first = line(stream);
    let [method, target, _] = first.split(' ').collect::<Vec<_>>()[..] else { panic!("not HTTP: {first}") };
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let header = |line: String| line.split_once(": ").map(|(key, value)| (key.to_owned(), value.to_owned()));
    let headers = std::iter::from_fn(|| header(line(stream))).collect();
    let mut request =
        Request { method: method.into(), path: path.into(), query: query.into(), headers, body: Value::Null };
    let mut body = Vec::new();
    let length = request.header("Content-Length").map_or(0, |length| length.parse().unwrap());
    stream.take(length).read_to_end(&mut body).unwrap();
    while request.header("Transfer-Encoding").is_some() {
        let size = u64::from_str_radix(&line(stream), 16).unwrap();
        stream.take(size).read_to_end(&mut body).unwrap();
        line(stream);
        if size == 0 {
            break;
        }
    }
    request.body = serde_json::from_slice(&body).unwrap_or_default();
    request
}

fn line(stream: &mut impl BufRead) -> String {
    let mut line = String::new();
    stream.read_line(&mut line).unwrap();
    line.trim_end().to_owned()
}
