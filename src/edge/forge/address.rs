//! Where a remote's repository is on the web.

use std::fmt::Write;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    scheme: &'static str,
    /// With its port, if the web is served on an unusual one.
    pub host: String,
    /// The folder that the forge is served from: empty, or beginning with `/`.
    root: String,
    /// `owner/name`.
    pub repository: String,
}

impl Address {
    /// Reads any address that Git takes for a remote on another machine. A name or password in it
    /// is dropped. One that is reached by SSH is taken to serve HTTPS on the usual port.
    pub fn parse(url: &str) -> Option<Self> {
        let (scheme, authority, path) = match url.trim().split_once("://") {
            Some((scheme, rest)) => {
                rest.split_once('/').map(|(authority, path)| (scheme, authority, path))?
            }
            None => url.trim().split_once(':').map(|(authority, path)| ("ssh", authority, path))?,
        };
        let host = authority.rsplit('@').next()?.to_ascii_lowercase();
        let (scheme, host) = match scheme.to_ascii_lowercase().as_str() {
            "http" => ("http", host.as_str()),
            "https" => ("https", host.as_str()),
            "ssh" | "git" | "git+ssh" | "ssh+git" => ("https", without_port(&host)),
            _ => return None,
        };
        // One letter is a Windows drive. With `/`, `#` or `?`, Git and we could read different hosts.
        let is_host =
            host.len() > 1 && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:[]".contains(c));
        if !is_host || authority.contains(['/', '\\', '#', '?']) {
            return None;
        }
        let path = path.trim_matches('/');
        let parts: Vec<_> = path.strip_suffix(".git").unwrap_or(path).split('/').collect();
        let [root @ .., owner, name] = &parts[..] else { return None };
        let host = if ["ssh.github.com", "www.github.com"].contains(&host) { "github.com" } else { host };
        let root = root.iter().flat_map(|part| ["/", part]).collect();
        Some(Self { scheme, host: host.to_owned(), root, repository: format!("{owner}/{name}") })
    }

    /// The host without its port.
    pub fn machine(&self) -> &str {
        without_port(&self.host)
    }

    /// The forge's front page, without a final `/`.
    pub fn site(&self) -> String {
        format!("{}://{}{}", self.scheme, self.host, self.root)
    }

    /// A page below the repository's own.
    pub fn page(&self, path: &str) -> String {
        let mut page = format!("{}/{}/", self.site(), self.repository);
        for byte in path.bytes() {
            if byte.is_ascii_alphanumeric() || b"/.-_".contains(&byte) {
                page.push(byte.into());
            } else {
                let _ = write!(page, "%{byte:02X}");
            }
        }
        page
    }
}

fn without_port(host: &str) -> &str {
    host.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(host, |it| it.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_remote_gives_its_web_address() {
        for (url, page) in [
            ("https://github.com/o/r", "https://github.com/o/r/"),
            ("https://me:secret@GitHub.com/o/r.git/", "https://github.com/o/r/"),
            ("git@github.com:o/r.git", "https://github.com/o/r/"),
            ("ssh://git@ssh.github.com:443/o/r.git", "https://github.com/o/r/"),
            ("ssh://git@git.example:2222/o/r.git", "https://git.example/o/r/"),
            ("ssh://git@[::1]/o/r", "https://[::1]/o/r/"),
            ("http://127.0.0.1:3000/code/o/r.git", "http://127.0.0.1:3000/code/o/r/"),
        ] {
            assert_eq!(Address::parse(url).unwrap().page(""), page, "{url}");
        }
    }

    #[test]
    fn a_folder_or_a_doubtful_host_is_no_address() {
        let folders = ["/srv/o/r.git", "../o/r", "./a:o/r", "C:/o/r", "file:///srv/o/r"];
        for url in folders.into_iter().chain(["https://git.example/r", "https://a.example#@b.example/o/r"]) {
            assert_eq!(Address::parse(url), None, "{url}");
        }
    }

    #[test]
    fn a_path_cannot_end_the_link_that_it_stands_in() {
        let address = Address::parse("https://git.example/o/r").unwrap();
        assert_eq!(address.page("a b).md#é"), "https://git.example/o/r/a%20b%29.md%23%C3%A9");
    }
}
