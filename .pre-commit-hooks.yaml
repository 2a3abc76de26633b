- id: lockcheck
  name: lockcheck
  description: Check that everything the repository builds from is pinned by content.
  entry: lockcheck run
  language: golang
  # Files are compared with each other, and a commit that only deletes a lock names no file.
  pass_filenames: false
  always_run: true
