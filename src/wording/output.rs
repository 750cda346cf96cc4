//! The text of outcomes.
