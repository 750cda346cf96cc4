//! What briefings, briefs and other readings of the ledger say.
