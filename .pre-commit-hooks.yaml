- id: teamctl-validate
  name: teamctl validate
  description: Checks the reports, roster and queue that are about to be committed.
  entry: teamctl validate --staged
  language: rust
  pass_filenames: false
  always_run: true
