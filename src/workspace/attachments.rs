//! Files that are kept as evidence, beside the logs.

use super::capture;
use crate::{
    context::Context,
    model::{Code, ReportId, Result, credentials::mask},
    store::disk::At,
    wording::review as say,
    workflow::evidence::Attachment,
};
use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

const MOST_MIB: u64 = 25;
const NAME_BYTES: usize = 100;

/// Copies all of the files, or none if one is refused.
pub fn keep(context: &Context, id: &ReportId, paths: &[PathBuf]) -> Result<Vec<Attachment>> {
    let files: Result<Vec<File>> = paths.iter().map(|path| open(context, path)).collect();
    let copy = |(path, file): (&PathBuf, File)| {
        let name = plain_name(path);
        if context.dry_run {
            return Ok(Attachment {
                name,
                bytes: file.metadata().at(path)?.len(),
                copy: "none".into(),
                sha256: "none".into(),
            });
        }
        let (copy, mut kept) = capture::new_log(context, id, &name)?;
        let at = context.root().join(&copy);
        let bytes = std::io::copy(&mut file.take(MOST_MIB << 20), &mut kept).at(&at)?;
        kept.sync_all().at(&at)?;
        Ok(Attachment {
            name,
            bytes,
            copy,
            sha256: capture::sha256(kept).at(&at)?,
        })
    };
    paths.iter().zip(files?).map(copy).collect()
}

fn open(context: &Context, given: &Path) -> Result<File> {
    let path = context.cwd.join(given);
    let name = given.display();
    let unreadable = |why| Code::BadInput.error(say::cannot_attach(&name, why), say::name_a_file());
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Code::BadInput.fail(say::is_no_file(&name), say::name_a_file());
    }
    if metadata.len() > MOST_MIB << 20 {
        return Code::TooLarge.fail(say::too_large(&name, MOST_MIB), say::attach_less());
    }
    File::open(&path).map_err(unreadable)
}

/// The end of the file's name, with nothing that could break a path or an entry of evidence.
fn plain_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = mask(&name).replace(|c: char| !c.is_alphanumeric() && !".-".contains(c), "_");
    name[name.ceil_char_boundary(name.len().saturating_sub(NAME_BYTES))..].into()
}
