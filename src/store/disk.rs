//! Reading and writing single files below a root, never through a symlink.

use crate::{
    format::{layout, record::Unreadable},
    model::{Code, Error, Result, limits},
    wording::store as say,
};
use std::{
    fs::{self, File, OpenOptions},
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

pub fn io_error(path: &Path, error: &io::Error) -> Error {
    let message = format!("{}: {error}", path.display());
    match error.kind() {
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            Code::NotWritable.error(message, say::may_not_write())
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            Code::Io.error(message, say::free_disk_space())
        }
        _ => Code::Io.error(message, say::check_that_path()),
    }
}

pub trait At<T> {
    /// Names the path that an I/O error is about.
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| io_error(path, &error))
    }
}

/// Options that neither follow a final symlink nor hang on a named pipe.
pub fn options() -> OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = File::options();
    #[cfg(unix)]
    {
        use rustix::fs::OFlags;
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            (OFlags::NOFOLLOW | OFlags::NONBLOCK).bits() as i32,
        );
    }
    options
}

fn is_absence(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
    )
}

/// `None` only if nothing is there: a failure to look is not an absence.
pub fn metadata(path: &Path) -> Result<Option<fs::Metadata>> {
    fs::symlink_metadata(path)
        .map(Some)
        .or_else(|error| {
            if is_absence(&error) {
                Ok(None)
            } else {
                Err(error)
            }
        })
        .at(path)
}

pub fn exists(path: &Path) -> Result<bool> {
    Ok(metadata(path)?.is_some())
}

/// Reads many files with one buffer, keeping the last one's folder open for the next.
pub struct Reader<'a> {
    root: &'a Path,
    buffer: Vec<u8>,
    #[cfg(unix)]
    folder: Option<(String, File)>,
}

impl<'a> Reader<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self {
            root,
            buffer: Vec::new(),
            #[cfg(unix)]
            folder: None,
        }
    }

    /// The open folder of `path`, and its name there.
    #[cfg(unix)]
    fn enter<'p>(&mut self, path: &'p str) -> io::Result<(&File, &'p str)> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        if self.folder.as_ref().is_none_or(|(last, _)| last != folder) {
            self.folder = Some((
                folder.into(),
                options()
                    .read(true)
                    .open(self.root.join(folder).join("."))?,
            ));
        }
        Ok((&self.folder.as_ref().expect("it was just opened").1, name))
    }

    #[cfg(unix)]
    fn open(&mut self, path: &str) -> io::Result<File> {
        use rustix::fs::{Mode, OFlags, openat};
        let (folder, name) = self.enter(path)?;
        Ok(openat(
            folder,
            name,
            OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC,
            Mode::empty(),
        )?
        .into())
    }

    /// When the file or folder last changed in any way. On Unix no program can set this back.
    #[cfg(unix)]
    pub fn changed_at(&mut self, path: &str) -> Option<SystemTime> {
        let (folder, name) = self.enter(path).ok()?;
        let found = rustix::fs::statat(folder, name, rustix::fs::AtFlags::SYMLINK_NOFOLLOW).ok()?;
        let since_epoch = std::time::Duration::new(
            found.st_ctime.try_into().ok()?,
            found.st_ctime_nsec.try_into().ok()?,
        );
        Some(SystemTime::UNIX_EPOCH + since_epoch)
    }

    #[cfg(not(unix))]
    pub fn changed_at(&mut self, path: &str) -> Option<SystemTime> {
        fs::symlink_metadata(self.root.join(path))
            .and_then(|found| found.modified())
            .ok()
    }

    #[cfg(not(unix))]
    fn open(&mut self, path: &str) -> io::Result<File> {
        File::open(self.root.join(path))
    }

    /// `None` means that there is no such file.
    pub fn bytes(&mut self, path: &str, limit: usize) -> io::Result<Option<&[u8]>> {
        let file = match self.open(path) {
            Err(error) if is_absence(&error) => return Ok(None),
            Err(_) if self.root.join(path).is_symlink() => {
                return Err(io::Error::other(say::symlink_not_followed()));
            }
            other => other?,
        };
        self.buffer.clear();
        self.buffer.reserve(16 << 10);
        file.take(limit as u64 + 1).read_to_end(&mut self.buffer)?;
        if self.buffer.len() > limit {
            return Err(io::Error::new(
                ErrorKind::FileTooLarge,
                say::over_the_limit(limit >> 20),
            ));
        }
        Ok(Some(&self.buffer))
    }

    pub fn text(&mut self, path: &str) -> std::result::Result<Option<&str>, Unreadable> {
        let limit = if layout::looks_like_report(path) {
            limits::REPORT_BYTES
        } else {
            limits::FILE_BYTES
        };
        let bytes = self
            .bytes(path, limit)
            .map_err(|error| Unreadable::new(path, say::cannot_be_read(error)))?;
        bytes.map(|bytes| decode(path, bytes)).transpose()
    }
}

pub fn decode<'a>(path: &str, bytes: &'a [u8]) -> std::result::Result<&'a str, Unreadable> {
    match simdutf8::basic::from_utf8(bytes) {
        Ok(text) if memchr::memchr(0, bytes).is_none() => Ok(text),
        _ => Err(Unreadable::new(path, say::not_utf8())),
    }
}

pub fn read_file(root: &Path, path: &str) -> std::result::Result<Option<String>, Unreadable> {
    Ok(Reader::new(root).text(path)?.map(Into::into))
}

/// Every file below `folder`, at any depth, as paths from the root. Symlinks are listed, not followed.
pub fn list(root: &Path, folder: &str) -> Result<Vec<String>> {
    let mut files = Vec::new();
    let mut waiting = vec![folder.to_owned()];
    while let Some(folder) = waiting.pop() {
        let path = root.join(&folder);
        let entries = match fs::read_dir(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            other => other.at(&path)?,
        };
        for entry in entries {
            let entry = entry.at(&path)?;
            let name = entry.file_name();
            let name = name.to_string_lossy();
            let child = || [&folder, "/", &name].concat();
            if entry.file_type().at(&path)?.is_dir() {
                waiting.push(child());
            } else {
                files.push(child());
            }
        }
    }
    Ok(files)
}

pub fn refuse_symlink(path: &Path) -> Error {
    Code::Io.error(
        say::symlink_not_written(path.display()),
        say::replace_the_symlink(),
    )
}

/// Makes `folder` and its parents below the root, refusing any that is a symlink.
pub fn make_folder(root: &Path, folder: &str) -> Result<()> {
    let mut path = root.to_path_buf();
    for name in folder.split('/').filter(|name| !name.is_empty()) {
        path.push(name);
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => return Err(refuse_symlink(&path)),
            Ok(_) => {}
            Err(_) => fs::create_dir(&path)
                .or_else(|error| if path.is_dir() { Ok(()) } else { Err(error) })
                .at(&path)?,
        }
    }
    Ok(())
}

/// Where `path` leads through any symlinks, from the root, whether or not a file is there. `None` if
/// that is outside the root, among git's or the ledger's files, or another kind of file.
pub fn follow(root: &Path, path: &str) -> Option<String> {
    const MOST_LINKS: usize = 40;
    let top = root.canonicalize().unwrap_or_else(|_| root.into());
    let mut place = top.join(path);
    for _ in 0..MOST_LINKS {
        let there = place.ancestors().find(|it| it.symlink_metadata().is_ok())?;
        let rest = place.strip_prefix(there).ok()?.components();
        let Ok(real) = there.canonicalize() else {
            let target = there.parent()?.join(fs::read_link(there).ok()?);
            place = target.components().chain(rest).collect();
            continue;
        };
        let real: PathBuf = real.components().chain(rest).collect();
        let names = real
            .strip_prefix(&top)
            .ok()?
            .iter()
            .map(|name| name.to_str());
        let names = names.collect::<Option<Vec<_>>>()?;
        let inside = names.join("/");
        let is_free = !layout::is_own(&inside) && !names.contains(&".git");
        let is_alike = real.extension() == Path::new(path).extension();
        return (layout::is_contained(&inside) && is_free && is_alike).then_some(inside);
    }
    None
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Replaces one file that is not part of the ledger, whole or not at all, keeping its mode.
pub fn replace(root: &Path, path: &str, text: &str) -> Result<()> {
    make_folder(root, parent(path))?;
    let target = root.join(path);
    if target.is_symlink() {
        return Err(refuse_symlink(&target));
    }
    let write = || {
        let create = |path: &Path| options().write(true).create_new(true).open(path);
        let mut file = tempfile::Builder::new()
            .prefix(".teamctl-")
            .make_in(root.join(parent(path)), create)?;
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&target).map(drop).map_err(io::Error::from)
    };
    write().at(&target)
}

/// Changes a log in place, so that a program which is still appending to it goes on doing so.
pub fn overwrite(root: &Path, path: &str, bytes: &[u8]) -> Result<()> {
    let file = options().write(true).truncate(true).open(root.join(path));
    file.and_then(|mut file| file.write_all(bytes))
        .at(&root.join(path))
}

/// Makes renames and removals in a folder durable. Only Unix can.
pub fn sync_folder(path: &Path) -> Result<()> {
    if cfg!(unix) {
        File::open(path)
            .and_then(|folder| folder.sync_all())
            .at(path)
    } else {
        Ok(())
    }
}

/// Removes one file that is not part of the ledger, and then the folders that this leaves empty.
pub fn remove(root: &Path, path: &str) -> Result<()> {
    make_folder(root, parent(path))?;
    fs::remove_file(root.join(path)).at(&root.join(path))?;
    let folders = std::iter::successors(Some(parent(path)), |folder| Some(parent(folder)));
    folders
        .take_while(|folder| !folder.is_empty() && fs::remove_dir(root.join(folder)).is_ok())
        .for_each(drop);
    Ok(())
}

/// Refuses a folder that this process cannot write in. Only Unix can tell without trying.
pub fn require_writable(folder: &Path) -> Result<()> {
    #[cfg(unix)]
    rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)
        .map_err(Into::into)
        .at(folder)?;
    folder.metadata().map(drop).at(folder)
}
