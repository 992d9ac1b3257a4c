- id: trinity-review
  name: Trinity review of the staged change
  description: A panel of agent CLIs reviews what is staged.
  entry: trinity hook run pre-commit
  language: python
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: "3.2.0"
- id: trinity-review-push
  name: Trinity review of the new commits
  description: A panel of agent CLIs reviews the commits that no remote has yet.
  entry: trinity hook run pre-push
  language: python
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: "3.2.0"
