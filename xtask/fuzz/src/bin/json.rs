//! The reader of the JSON form.

#![no_main]

use bosket_fuzz::{exercise, stay_on_this_thread};

libfuzzer_sys::fuzz_target!(init: stay_on_this_thread(), |file: &[u8]| {
    if let Ok(model) = bosket_format::read(file) {
        exercise(&model);
    }
});
