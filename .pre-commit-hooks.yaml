- id: mojiscope-check
  name: check text encoding
  description: Fails on bytes that are invalid in UTF-8, or in the encoding given with -e.
  entry: mojiscope check
  language: rust
  types: [text]

- id: mojiscope-suspicious
  name: check for invisible and look-alike characters
  description: Also fails on bidi controls, invisible characters, look-alike letters and mixed line endings.
  entry: mojiscope check --suspicious
  language: rust
  types: [text]

- id: mojiscope-mojibake
  name: check for mojibake
  description: Fails on text that was garbled by being read in the wrong encoding.
  entry: mojiscope fix --check
  language: rust
  types: [text]
