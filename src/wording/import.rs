//! What `import/` says.
