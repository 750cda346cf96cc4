//! The JSON Schemas in `schema/`, derived from the types that read and write those shapes.

use crate::{
    format::plan::Task,
    model::{Report, Seat, Settings},
    ops,
    present::{Envelope, Failure},
};
use schemars::{JsonSchema, Schema, generate::SchemaSettings, json_schema};

pub fn all() -> [(&'static str, Schema); 5] {
    let written = || SchemaSettings::default().for_serialize().into_generator();
    let read = || SchemaSettings::default().into_generator();
    let (mut generator, mut outcomes) = (written(), vec![]);
    macro_rules! outcomes {
        ($($outcome:ty),+ $(,)?) => { $(outcomes.push(generator.subschema_for::<$outcome>());)+ };
    }
    outcomes!(
        ops::Written,
        ops::archive::Archived,
        ops::brief::Briefed,
        ops::init::Initialized,
        ops::list::Listing,
        ops::locate::Whereabouts,
        ops::log::Log,
        ops::merge::Settled,
        ops::migrate::Migrated,
        ops::plan::Imported,
        ops::redact::Redacted,
        ops::restore::Restored,
        ops::resume::Briefing,
        ops::scope::Compared,
        ops::seat::SeatSet,
        ops::seat::Seats,
        ops::setup::SetUp,
        ops::show::Shown,
        ops::stats::Stats,
        ops::summary::Summarized,
        ops::sync::Synced,
        ops::undo::Undone,
        ops::validate::Validation,
        ops::wait::Woken,
        crate::runner::Ran,
        Failure,
    );
    let mut output =
        generator.root_schema_for::<Envelope<serde_json::Map<String, serde_json::Value>>>();
    output.insert("title".into(), "What --json prints".into());
    output.insert("anyOf".into(), serde_json::json!(outcomes));
    let roster = json_schema!({
        "$schema": written().settings().meta_schema,
        "title": "The first yaml block of ROSTER.md",
        "type": "object",
        "properties": {
            "schema_version": { "const": 1 },
            "roles": { "type": "array", "minItems": 1, "items": Seat::json_schema(&mut written()) },
        },
        "required": ["schema_version", "roles"],
    });
    [
        ("output", output),
        ("report", written().root_schema_for::<Report>()),
        ("roster", roster),
        ("plan", read().root_schema_for::<Vec<Task>>()),
        ("settings", read().root_schema_for::<Settings>()),
    ]
}
