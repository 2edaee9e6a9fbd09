//! A forge whose certificate comes from a company's own authority.

use std::net::TcpListener;
use std::sync::Arc;

use rcgen::CertifiedKey;
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;

use super::http::{Response, serve};
use super::team::{Hosting, Team};
use crate::sandbox::{Ran, assert_has};

/// Starts a server that refuses every request, and gives its address and its certificate.
fn refusing_server() -> (String, String) {
    let CertifiedKey { cert, signing_key } =
        rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let key = PrivateKeyDer::Pkcs8(signing_key.serialize_der().into());
    let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![cert.der().clone()], key);
    let (config, listener) = (Arc::new(config.unwrap()), TcpListener::bind("127.0.0.1:0").unwrap());
    let site = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            let mut connection = ServerConnection::new(config.clone()).unwrap();
            if connection.complete_io(&mut socket).is_ok() {
                let answer = |_| Response::new(403, json!({ "message": "heard over TLS" }));
                serve(StreamOwned::new(connection, socket), answer);
            }
        }
    });
    (site, cert.pem())
}

#[test]
fn an_authority_is_trusted_once_ssl_cert_file_names_it() {
    let (team, (site, certificate)) = (Team::on(Hosting::StandIn), refusing_server());
    let work = &team.work;
    work.git(&["config", "lessons.forge", "gitea"]);
    work.git(&["config", "lessons.forgeUrl", &format!("{site}/ada/notes")]);
    assert_has(&Ran::of(&mut team.command(work, &[])).exits(1).stderr, "name its file in SSL_CERT_FILE");

    work.write("../authority.pem", certificate);
    let trusting = Ran::of(team.command(work, &[]).env("SSL_CERT_FILE", work.path("../authority.pem")));
    assert_has(&trusting.exits(1).stderr, "heard over TLS");
}
