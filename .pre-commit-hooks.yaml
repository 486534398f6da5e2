# Both look beyond the files that pre-commit would name: code can falsify a comment elsewhere.
- id: docwitness
  name: docwitness
  description: Report what the staged change makes untrue.
  entry: docwitness lint --staged
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: docwitness-scan
  name: docwitness scan
  description: Report everything that is untrue and not in the baseline. Suits `--all-files`.
  entry: docwitness scan
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
