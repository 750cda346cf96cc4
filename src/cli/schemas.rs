//! The JSON Schemas in `schema/`, derived from the types that read and write those shapes.

use crate::{
    commands,
    format::plan::Task,
    hosts, import,
    model::{Report, Seat, Settings},
    query,
    render::{Envelope, Failure},
    sharing, workspace,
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
        commands::Written,
        commands::archive::Archived,
        commands::audit::Audited,
        query::brief::Briefed,
        commands::diff::Diffed,
        commands::land::Landed,
        commands::status::Overview,
        commands::stop::Stopped,
        commands::init::Initialized,
        query::list::Listing,
        commands::locate::Whereabouts,
        query::log::Log,
        sharing::merge::Settled,
        import::migrate::Migrated,
        import::plan::Imported,
        commands::redact::Redacted,
        commands::restore::Restored,
        commands::resume::Briefing,
        workspace::scope::Compared,
        commands::seat::SeatSet,
        commands::seat::Seats,
        hosts::setup::SetUp,
        commands::show::Shown,
        query::stats::Stats,
        commands::summary::Summarized,
        sharing::sync::Synced,
        commands::undo::Undone,
        commands::validate::Validation,
        commands::wait::Woken,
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
