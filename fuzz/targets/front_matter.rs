#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| teamctl_fuzz::front_matter(text));
