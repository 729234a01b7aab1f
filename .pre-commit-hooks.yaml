- id: cron-explainer
  name: check schedules
  description: Finds every cron schedule in the changed files, and fails on one that is refused.
  entry: cron-explainer check --quiet
  language: python
  # `Products.path_pattern()` gives this, and a test holds the two together.
  files: |
    (?xi)
    ^(?!.*(?:^|/)(?:readme(?:\.txt)?|[^/]*\.(?:md|rst|adoc|html)|\.placeholder|\.gitkeep|
    \.gitignore)$).*(?:\.(?:bash|bicep|c|cfg|cjs|clj|cls|conf|config|cpp|cron|crontab|cs|csx|
    cts|cue|dart|dockerfile|env|epp|erb|erl|ex|exs|fs|go|gradle|groovy|hcl|ini|j2|java|
    jenkinsfile|jinja|jinja2|js|json|json5|jsonc|jsonnet|jsx|kt|kts|libsonnet|lua|mjs|mts|nix|
    nomad|php|pl|pm|pp|properties|ps1|py|r|rake|rb|rs|scala|sh|sls|sql|swift|template|tf|
    tfvars|timer|tmpl|toml|tpl|trigger|ts|tsx|vb|xml|yaml|yml)|(?:^|/)(?:[^/]*\-crontab|
    [^/]*\.cron\.d|[^/]*\.tf\.json|[^/]*\.timer\.d/[^/]*\.conf|[^/]*_crontab|[^/]*cron|
    [^/]*cron[^/]*\.conf|[^/]*cron[^/]*\.tab|[^/]*cron[^/]*\.txt|[^/]*cronfile|[^/]*cronjob|
    [^/]*cronjobs|[^/]*values[^/]*\.yaml|[^/]*values[^/]*\.yml|\.env\.[^/]*|\.renovaterc|
    containerfile[^/]*|cron\.d/[^/]*|crontab|crontab[^/]*|crontabs/[^/]*|dockerfile[^/]*|
    jenkinsfile[^/]*|kustomization|kustomization\.yaml|kustomization\.yml|makefile|
    serverless[^/]*\.json|spool/cron/[^/]*|values/[^/]*\.yaml))(?:\.(?:j2|jinja|jinja2|erb|tpl|
    tmpl|tftpl|gotmpl|template|in|example|sample|dist))*$
