"""The messages for an invalid config or job. `ConfigError` adds the file and the job's name."""

from explainer.describe.translator import message

NO_FILE = message("config error", "there is no such file")
OTHER_FILES = message("config error", "there is no such file; choose {files} with --env")
UNREADABLE = message("config error", "the file cannot be read ({code})")
NOT_UNICODE = message("config error", "the text is not Unicode; save the file as UTF-8")
NOT_JSON = message("config error", "not valid JSON at line {line}, column {column}")
WRONG_SHAPE = message("config error", "expected an object like {example}")
STRAY_JOBS = message("config error", "the jobs under {name} belong under `cron` and then `jobs`")
NO_JOBS = message(
    "config error",
    "there is no `jobs` under `cron`, which would remove every job; "
    "if you mean that, write {example}",
)
REPEATED_KEY = message("config error", "`{setting}` appears twice in one object; check the braces")

MISSING = message("config error", "`{setting}` is missing")
NOT_A_LIST = message("config error", "`{setting}` must be a list")
NOT_TEXT = message("config error", "`{setting}` must be text")
NOT_AN_OBJECT = message("config error", "`{setting}` must be an object of plain JSON data")
NOT_A_CHOICE = message("config error", "`{setting}` must be {choices}")
NOT_A_COUNT = message("config error", "`{setting}` must be a whole number from {low} to {high}")
NOT_SECONDS = message("config error", "`{setting}` must be more than 0 and at most {high} seconds")
TOO_LONG = message("config error", "`{setting}` is longer than {limit} characters")
TOO_DEEP = message("config error", "`{setting}` is nested more than {limit} deep")
BAD_CHARACTER = message(
    "config error", "`{setting}` holds a line break or another character that is not allowed"
)
BAD_URL = message(
    "config error", "`{setting}` must start with http:// or https:// and a valid host and port"
)
HOST_OR_PATH = message(
    "config error",
    "is `url` a server or a path? Start it with http:// or https:// for a server, "
    "or with one / for a path in the app",
)
HAS_QUERY = message("config error", "`{setting}` must have no query")
BAD_HEADER = message("config error", "a job cannot set the header {name}")
UNSET_VARIABLE = message("config error", "the environment variable {name} is not set")
TWO_SECRETS = message("config error", "give `secret` or `secret_env`, not both")
DISABLED = message("config error", "it is disabled, so it cannot run")

NEEDS_BASE_URL = message("config error", "in a cluster, a relative URL needs the app's `base_url`")
NO_SERVICE = message(
    "config error",
    "the URL is relative, but there is no `base_url` and no service {file}; add one of the two",
)
