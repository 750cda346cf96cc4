#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| teamctl_fuzz::roster(text));
