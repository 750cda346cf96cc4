//! The fuzz targets' properties, on what fuzzing found and on seeded mixtures of awkward pieces.

#[path = "../fuzz/src/lib.rs"]
mod targets;

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

const TARGETS: [fn(&str); 6] = [
    targets::front_matter,
    targets::sections,
    targets::history,
    targets::roster,
    targets::queue,
    targets::result_block,
];

const FOUND: &[&str] = &[
    "\0text<!-- end of description -->",
    "\0a note\n    ",
    "```never closed\n",
    "\r",
    "\u{feff}\u{feff}",
    "\0\u{feff}```\n## a",
];

#[test]
fn what_fuzzing_found_stays_fixed() {
    FOUND
        .iter()
        .for_each(|text| TARGETS.iter().for_each(|target| target(text)));
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\r\n", "\r", " ", "    ", "\t", "\0", "\u{feff}", "\u{2028}", "\u{a0}", "a", "中", "# ", "## ", "### ", "## History", "## Notes",
    "## Result", "```", "~~~", "---", "|", "| report_id |", "- ", "<!--", "<!-- end of description -->", "<<<<<<< a", "=======", ">>>>>>> b",
    "- v1 2027-01-02T09:00:00Z Main Thread: noted", " (more in the notes)", "```text verbatim", "STATUS: PASS", "SUMMARY: ", "FINDING: x",
];

proptest! {
    #![proptest_config(Config { cases: 2_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn mixtures_hold_too(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..14)) {
        TARGETS.iter().for_each(|target| target(&pieces.concat()));
    }
}
