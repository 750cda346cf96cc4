//! Times whole processes on generated ledgers. Run `cargo bench`, or `cargo bench -- SECTION…`.
//! The `peers` section runs only when named, and needs peas, mb and br on PATH.

mod commands;
mod ledger;
mod measure;
mod peers;
mod shapes;

const SECTIONS: [(&str, fn()); 4] =
    [("commands", commands::table), ("plans", shapes::plans), ("shapes", shapes::odd), ("peers", peers::tables)];

fn main() {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if let Some((_, command)) = args.split_first().filter(|(first, _)| *first == measure::PEAK_MODE) {
        return measure::print_peak(command);
    }
    if let Some(unknown) = args.iter().find(|arg| SECTIONS.iter().all(|(name, _)| name != arg)) {
        panic!("`{unknown}` is not one of {:?}", SECTIONS.map(|(name, _)| name));
    }
    for (name, section) in SECTIONS {
        if args.iter().any(|arg| arg == name) || (args.is_empty() && name != "peers") {
            println!("\n## {name}\n");
            section();
        }
    }
}
