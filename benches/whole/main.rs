//! Times whole processes on generated ledgers. Run `cargo bench`, or `cargo bench -- SECTION…`.
//! The `peers` section needs peas, mb and br on PATH, and `keep` runs only when named.
//! TEAMCTL_BENCH_WRITES lowers the number of writes in `journal`.

mod commands;
mod contention;
mod fronts;
mod journal;
mod ledger;
mod measure;
mod peers;
mod shapes;
mod work;

const SECTIONS: [(&str, fn()); 10] = [
    ("peers", peers::tables),
    ("plans", shapes::plans),
    ("shapes", shapes::odd),
    ("fronts", fronts::table),
    ("run", fronts::run),
    ("work", work::table),
    ("contention", contention::table),
    ("journal", journal::tables),
    // Last, since the disk stays busy for a while after its 100,000 files are removed.
    ("commands", commands::table),
    ("keep", keep),
];

/// Leaves a ledger of 10,000 reports behind, to profile on.
fn keep() {
    println!("{}", ledger::usual(10_000, false).keep().display());
}

fn main() {
    let args: Vec<String> = std::env::args()
        .skip(1)
        .filter(|arg| arg != "--bench")
        .collect();
    if let Some((_, command)) = args
        .split_first()
        .filter(|(first, _)| *first == measure::PEAK_MODE)
    {
        return measure::print_peak(command);
    }
    if let Some(unknown) = args
        .iter()
        .find(|arg| SECTIONS.iter().all(|(name, _)| name != arg))
    {
        panic!(
            "`{unknown}` is not one of {:?}",
            SECTIONS.map(|(name, _)| name)
        );
    }
    for (name, section) in SECTIONS {
        if args.iter().any(|arg| arg == name) || (args.is_empty() && name != "keep") {
            println!("\n## {name}\n");
            section();
        }
    }
}
