- id: ecs-diff-guard
  name: ecs-diff-guard
  description: Finds what would make Pulumi replace an ECS task definition on every run.
  entry: ecs-diff-guard check
  language: python
  # `check` refuses a named file that holds no containers, so this takes only the usual names. Set `files` for others.
  files: (?i)(^|/)[^/]*(task[-_]?def|container[-_]?def|containers)[^/]*\.json$
