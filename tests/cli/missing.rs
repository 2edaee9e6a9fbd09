//! Records that Git has and the work tree lacks.

use crate::sandbox::{RULE, Sandbox, assert_has};

#[test]
fn a_deleted_record_is_not_proposed_again() {
    let sandbox = Sandbox::new();
    let id = sandbox.proposed(RULE);
    sandbox.ok(&["reject", &id, "--reason", "Too narrow"]);
    let head = sandbox.git(&["rev-parse", "HEAD"]);
    std::fs::remove_file(sandbox.path(&format!(".lessons/records/{id}.md"))).unwrap();
    for command in [&["maintain"][..], &["propose"], &["approve", &id]] {
        assert_has(&sandbox.refused(command), "git restore");
    }
    assert_has(&sandbox.run(&["status"]).stderr, "missing from the work tree");
    assert_eq!(sandbox.git(&["rev-parse", "HEAD"]), head);
}

#[test]
fn a_sparse_clone_commits_nothing_over_the_records_that_it_hides() {
    let sandbox = Sandbox::new();
    sandbox.approved(RULE);
    sandbox.commit_all("Take notes");
    sandbox.git(&["clone", "-q", "--sparse", ".", "../clone"]);
    let clone = sandbox.at("../clone");
    clone.git(&["sparse-checkout", "set", "memory"]);
    for command in [&["maintain"][..], &["sync", "--by", "Operator"]] {
        assert_has(&clone.refused(command), "git sparse-checkout add .lessons");
    }
    assert_eq!(clone.subjects(), sandbox.subjects());
}
