//! Copies what a program prints into a file of bounded size.

use std::{
    fs::File,
    io::{self, PipeWriter, Read, Seek, SeekFrom, Write},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
        mpsc,
    },
    time::Duration,
};

/// A log that passes this size keeps only its start and its end, and grows again from there.
const MOST_BYTES: u64 = 16 << 20;
const KEPT_BYTES: u64 = 1 << 20;
const GAP: &[u8] = b"\n[...]\n";
/// A program that was left running can hold the pipe open, so its end is not awaited for longer.
const QUIET: Duration = Duration::from_millis(300);
const MOST_WAITS: usize = 10;

pub struct Log {
    bytes: Arc<AtomicU64>,
    ended: mpsc::Receiver<()>,
}

impl Log {
    /// `file` must be open to read and to append. `hear` gets each line, the last even without its end.
    pub fn start(
        mut file: File,
        mut hear: impl FnMut(&str) + Send + 'static,
    ) -> io::Result<(Self, PipeWriter)> {
        let (mut output, writer) = io::pipe()?;
        let (sender, ended) = mpsc::channel();
        let bytes = Arc::new(AtomicU64::new(0));
        let count = bytes.clone();
        std::thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            let mut line = vec![];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                // A full disk must not stop the program by leaving its pipe unread.
                let _ = append(&mut file, &buffer[..length]);
                for piece in buffer[..length].split_inclusive(|byte| *byte == b'\n') {
                    line.extend_from_slice(piece);
                    if piece.ends_with(b"\n") || line.len() as u64 > MOST_BYTES {
                        hear(&String::from_utf8_lossy(&line));
                        line.clear();
                    }
                }
                count.fetch_add(length as u64, Ordering::Relaxed);
            }
            hear(&String::from_utf8_lossy(&line));
            sender.send(())
        });
        Ok((Self { bytes, ended }, writer))
    }

    /// How much has been printed.
    pub fn bytes(&self) -> u64 {
        self.bytes.load(Ordering::Relaxed)
    }

    /// Waits for the last of what a program that has ended printed.
    pub fn finish(self) {
        for _ in 0..MOST_WAITS {
            let before = self.bytes();
            if self.ended.recv_timeout(QUIET).is_ok() || self.bytes() == before {
                return;
            }
        }
    }
}

fn append(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    if file.metadata()?.len() + bytes.len() as u64 > MOST_BYTES {
        let mut end = GAP.to_vec();
        file.seek(SeekFrom::End(-(KEPT_BYTES as i64)))?;
        file.read_to_end(&mut end)?;
        file.set_len(KEPT_BYTES)?;
        file.write_all(&end)?;
    }
    file.write_all(bytes)
}
