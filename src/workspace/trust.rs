//! The check scripts that a person has trusted in this clone. A script is code, so neither cloning a
//! repository nor an agent's edit may be enough to have a hook run it.

use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::Workspace;
use crate::edge::store::put;
use crate::error::{Error, Result};
use crate::files::Source;

impl Workspace {
    pub fn trusts(&self, script: &str) -> bool {
        self.trust_file(script).is_ok_and(|file| file.is_file())
    }

    /// Trusts the script as it is now.
    pub fn trust(&self, script: &str) -> Result<()> {
        let file = self.trust_file(script)?;
        if self.dry_run {
            return Ok(());
        }
        put(&file, Some(script.as_bytes())).map_err(|cause| Error::io("write", file.display(), cause))
    }

    fn trust_file(&self, script: &str) -> Result<PathBuf> {
        let content = self
            .disk
            .read(script)?
            .ok_or_else(|| Error::new(format!("there is no file {script} in the workspace")))?;
        let digest = Sha256::new().chain_update(script).chain_update([0]).chain_update(content).finalize();
        let name: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(self.repo()?.shared_state().join("trusted").join(name))
    }
}
