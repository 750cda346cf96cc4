//! What `workflow/` says.
