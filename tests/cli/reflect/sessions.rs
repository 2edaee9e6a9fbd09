//! `reflect --sessions` on `tests/data/transcripts`, which the real clients wrote in `/project`.

use crate::sandbox::{Sandbox, assert_has, assert_lacks, project};

fn with_transcripts(name: &str, client: &str, ran_in: impl Fn(&Sandbox) -> String) -> Sandbox {
    let (sandbox, folder) = (Sandbox::new(), project(&format!("tests/data/transcripts/{name}")));
    let root = ran_in(&sandbox);
    for file in
        walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file())
    {
        let path = file.path().strip_prefix(&folder).unwrap().to_str().unwrap();
        let path = path.replace("-project", &root.replace(|c: char| !c.is_ascii_alphanumeric(), "-"));
        sandbox.write(
            &format!("../home/.{client}/{path}"),
            std::fs::read_to_string(file.path()).unwrap().replace("/project", &root),
        );
    }
    sandbox.write("../home/.gemini/tmp/project/.project_root", root);
    sandbox
}

fn here(sandbox: &Sandbox) -> String {
    sandbox.root.to_str().unwrap().to_owned()
}

#[test]
fn each_clients_session_is_cut_to_prompts_and_failures() {
    for client in ["claude", "codex", "gemini", "copilot"] {
        let sheet = with_transcripts(client, client, here).ok(&["reflect", "--sessions"]);
        for part in ["Person: No, we use pnpm here, never npm", "Failed: `sh build.sh`"] {
            assert_has(&sheet, part);
        }
        assert_lacks(&sheet, "zebra");
    }
}

#[test]
fn a_memory_file_is_read_and_a_subagents_prompt_is_not() {
    let sheet = with_transcripts("claude-memory", "claude", here).ok(&["reflect", "--sessions"]);
    assert_has(&sheet, "Never run npm install here.");
    assert_lacks(&sheet, "Person: Count the giraffes");
}

#[test]
fn another_projects_sessions_are_not_read() {
    for client in ["claude", "codex", "gemini", "copilot"] {
        let sandbox = with_transcripts(client, client, |sandbox| format!("{}-other", here(sandbox)));
        assert_has(&sandbox.ok(&["reflect", "--sessions", "--dry-run"]), "Found no session");
    }
}
