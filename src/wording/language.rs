//! The language that messages are in.

use schemars::JsonSchema;
use serde::Serialize;
use std::{cell::Cell, sync::OnceLock};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(inline)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh")]
    Chinese,
}

static CHOSEN: OnceLock<Language> = OnceLock::new();
static FINDER: OnceLock<fn() -> Language> = OnceLock::new();

thread_local! {
    static OVERRIDE: Cell<Option<Language>> = const { Cell::new(None) };
}

impl Language {
    /// Makes this the language of the process, unless one has been chosen.
    pub fn choose(self) {
        let _ = CHOSEN.set(self);
    }

    /// Has `find` asked whenever something is said before a language is chosen.
    pub fn find_with(find: fn() -> Self) {
        let _ = FINDER.set(find);
    }

    pub fn current() -> Self {
        // What the finder itself says must not ask it again.
        let found = || FINDER.get().map(|find| Self::default().speak(find));
        OVERRIDE
            .get()
            .or(CHOSEN.get().copied())
            .or_else(found)
            .unwrap_or_default()
    }

    /// Words something in this language, whatever the reader's is. Text that is stored in the ledger
    /// is in the ledger's.
    pub fn speak<T>(self, words: impl FnOnce() -> T) -> T {
        let outer = OVERRIDE.replace(Some(self));
        let said = words();
        OVERRIDE.set(outer);
        said
    }
}
