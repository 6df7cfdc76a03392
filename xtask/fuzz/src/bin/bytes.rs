//! The reader of the binary form.

#![no_main]

use bosket_fuzz::{exercise, stay_on_this_thread};

const HEADER: usize = 28;

libfuzzer_sys::fuzz_target!(init: stay_on_this_thread(), |file: &[u8]| {
    let _ = bosket_format::read(file);
    if let Some(Ok(model)) = resealed(file).map(|file| bosket_format::from_bytes(&file)) {
        exercise(&model);
    }
});

/// The file with a length and checksums that suit its body, which would otherwise never be read.
fn resealed(file: &[u8]) -> Option<Vec<u8>> {
    let body = file.get(HEADER..)?;
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    let fields = [&file[8..12], &length.to_le_bytes(), &checksum.to_le_bytes()].concat();
    Some([&file[..8], &fields, &crc32fast::hash(&fields).to_le_bytes(), body].concat())
}
