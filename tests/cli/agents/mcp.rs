//! The MCP server, spoken to in plain JSON-RPC. `.ci/checks/agents` adds the official client.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{RULE, Sandbox, assert_has};

struct Session {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Session {
    fn open(sandbox: &Sandbox) -> Self {
        let mut server =
            sandbox.lessons(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut session = Self { replies: BufReader::new(server.stdout.take().unwrap()), server };
        let client = json!({ "name": "test", "version": "0" });
        let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
        assert_eq!(session.ask("initialize", hello)["result"]["serverInfo"]["name"], "lessons");
        session.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        session
    }

    fn send(&mut self, message: &Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({ "name": tool, "arguments": arguments }))["result"].clone()
    }

    fn close(mut self) {
        drop(self.server.stdin.take());
        assert!(self.server.wait().unwrap().success());
    }
}

#[test]
fn it_offers_the_agents_commands_and_no_decision() {
    let sandbox = Sandbox::new();
    let mut session = Session::open(&sandbox);
    let listed = session.ask("tools/list", json!({}));
    let mut names: Vec<_> = listed["result"]["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["name"].as_str().unwrap())
        .collect();
    names.sort_unstable();
    assert_eq!(
        names.join(" "),
        "close dead_end find inject link list maintain note outcome propose reflect reflect_answer scan show vote"
    );
    session.close();
}

#[test]
fn a_lesson_goes_from_a_note_to_a_packet_and_git_never_writes_to_stdout() {
    let sandbox = Sandbox::new();
    sandbox.script(".git/hooks/pre-commit", "echo chatter");
    sandbox.note("2026-03-09", &format!("[RULE] {RULE}"));
    let mut session = Session::open(&sandbox);
    let id = session.call("note", json!({ "text": RULE, "tag": "rule" }))["structuredContent"]["id"].clone();
    assert_eq!(session.call("propose", json!({}))["structuredContent"]["proposals"][0]["id"], id);
    assert_eq!(session.call("list", json!({}))["structuredContent"], sandbox.json(&["list"]));
    sandbox.ok(&["approve", "--all"]);
    session.call("dead_end", json!({ "text": "The old endpoint is gone" }));
    let packet = session.call("inject", json!({ "task": "Export the orders" }));
    let text = packet["content"][0]["text"].as_str().unwrap();
    assert_has(text, RULE);
    assert_has(text, "The old endpoint is gone");
    assert_eq!(sandbox.json(&["audit"])["deliveries"][0]["text"], text);
    session.close();
}

#[test]
fn it_cannot_release_a_held_lesson_and_a_refusal_leaves_it_running() {
    let sandbox = Sandbox::new();
    let rejected = sandbox.proposed(RULE);
    sandbox.ok(&["reject", &rejected, "--reason", "Too narrow"]);
    let mut session = Session::open(&sandbox);
    let noted = session
        .call("note", json!({ "text": "Always open the export before you call it finished", "tag": "rule" }));
    let refusal = session
        .call("link", json!({ "a": noted["structuredContent"]["id"], "b": rejected, "different": true }));
    assert_eq!(refusal["isError"], true);
    assert_has(refusal["content"][0]["text"].as_str().unwrap(), "a person's decision");
    assert_eq!(session.call("close", json!({ "issue": "7" }))["isError"], true);
    assert_eq!(
        session.call("find", json!({ "text": RULE }))["structuredContent"]["matches"][0]["id"],
        rejected
    );
    session.close();
}
