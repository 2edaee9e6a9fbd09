//! A note that is being added to. Any number of processes may do so at once.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::notes::MAX_NOTE_BYTES;

pub struct NoteFile {
    /// Locked until it is dropped. `None` in a dry run.
    file: Option<File>,
    bytes: Vec<u8>,
}

impl NoteFile {
    /// Opens the note, creating it if need be, and waits for other writers. Gives `None` for one
    /// that is too large to be read.
    pub fn open(path: &Path, dry_run: bool) -> io::Result<Option<Self>> {
        match fs::metadata(path) {
            // Opening a named pipe would wait for ever.
            Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a regular file")),
            Ok(metadata) if metadata.len() > MAX_NOTE_BYTES => return Ok(None),
            _ => {}
        }
        if dry_run {
            return Ok(Some(Self { file: None, bytes: super::read_file(path)?.unwrap_or_default() }));
        }
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Appending in place also keeps what a program that takes no lock adds in the meantime.
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        file.lock()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(Some(Self { file: Some(file), bytes }))
    }

    pub fn text(&self) -> String {
        crate::text::decode(&self.bytes).into_owned()
    }

    /// Adds `text` in the note's own encoding, unless that would make it too large to be read.
    pub fn append(&mut self, text: &str) -> io::Result<bool> {
        let added: Vec<u8> = match Encoding::for_bom(&self.bytes) {
            Some((encoding, _)) if encoding == UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Some((encoding, _)) if encoding == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            _ => text.into(),
        };
        let fits = (self.bytes.len() + added.len()) as u64 <= MAX_NOTE_BYTES;
        if let Some(file) = self.file.as_mut().filter(|_| fits) {
            let end = file.metadata()?.len();
            // On a full disk, take back the part that fitted.
            file.write_all(&added).inspect_err(|_| drop(file.set_len(end)))?;
        }
        Ok(fits)
    }
}
