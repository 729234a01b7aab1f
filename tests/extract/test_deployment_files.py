"""A job without a zone follows the `TZ` of the container that runs it."""

import pytest

JOB = {"api/src/a.js": "const cron = require('node-cron');\ncron.schedule('0 1 * * *', f);\n"}
SEOUL, UNKNOWN = "environment: [TZ=Asia/Seoul]", "zone-placeholder"


def compose(*services):
    lines = (f"  s{n}: {{{each}}}\n" for n, each in enumerate(services))
    return {"compose.yaml": "services:\n" + "".join(lines)}


def pod(image, value="value: Asia/Seoul", path="k8s/base/a.yaml"):
    container = f"{{image: '{image}', env: [{{name: TZ, {value}}}]}}"
    return {path: f"kind: Pod\nspec:\n  containers:\n  - {container}\n"}


@pytest.mark.parametrize(
    ("files", "zone"),
    [
        (compose(f"build: ., {SEOUL}") | {"Dockerfile": "ENV TZ=Asia/Dubai"}, "Asia/Seoul"),
        (compose("build: {context: api}, environment: {TZ: '${TZ:-Asia/Seoul}'}"), "Asia/Seoul"),
        (compose("build: ., env_file: .env") | {".env": "TZ=Asia/Seoul\n"}, "Asia/Seoul"),
        (compose("build: ., environment: {TZ: '${TZ}'}"), UNKNOWN),
        (compose(f"build: ., {SEOUL}", "build: ."), UNKNOWN),
        (compose(f"build: web, {SEOUL}", "build: api"), "UTC"),
        (compose(f"image: postgres, {SEOUL}", "build: ."), "UTC"),
        (pod("example.com/shop/api:1"), "Asia/Seoul"),
        (pod("shop/api", "valueFrom: {}"), UNKNOWN),
        (pod("shop/other"), UNKNOWN),
        (pod("shop/other", "value: UTC"), "UTC"),
        ({"deploy/a.yaml": "kind: ConfigMap\ndata: {TZ: Asia/Seoul}"}, UNKNOWN),
        ({"helm/values.yaml": "image: {repository: a/api}\nenv: {TZ: Asia/Seoul}"}, "Asia/Seoul"),
        (pod("shop/api", path="environments/live/a.yaml"), "Asia/Seoul"),
        (pod("shop/other", path="a.yaml"), UNKNOWN),
        (pod("shop/api") | pod("shop/api", "value: Asia/Dubai", "live/a.yaml"), UNKNOWN),
        (pod("shop/other", path="web/k8s/a.yaml") | {"web/package.json": "{}"}, "UTC"),
        (pod("shop/api", path="examples/a.yaml"), "UTC"),
        (pod("shop/api", path=".circleci/config.yml"), "UTC"),
        (
            {"live/a.yml": "services: {a: {build: .., env_file: a}}", "live/a": "TZ=Asia/Seoul"},
            "Asia/Seoul",
        ),
        ({"config/deploy.yml": "image: a/api\nenv: {clear: {TZ: Asia/Seoul}}"}, "Asia/Seoul"),
    ],
)
def test_a_program(listed, files, zone):
    assert listed(JOB | files) == [f"node-cron | 0 1 * * * | {zone}".removesuffix(" | UTC")]


def test_a_crontab_in_an_image(listed):
    image = {"Dockerfile": "FROM debian\nRUN echo '0 1 * * * /a' | crontab -\n"}
    assert listed(image | compose(f"build: ., {SEOUL}")) == ["Unix cron | 0 1 * * * | Asia/Seoul"]


def test_a_crontab_in_a_container_whose_zone_is_kept_elsewhere(listed):
    text = "command: echo '0 1 * * * /a' | crontab -\nenv: [{name: TZ, valueFrom: {}}]"
    assert listed({"a.yaml": text}) == [f"Unix cron | 0 1 * * * | {UNKNOWN}"]


@pytest.mark.parametrize(
    ("key", "of_rails", "files", "zone"),
    [
        ("cron", None, compose(f"build: ., {SEOUL}"), "Asia/Seoul"),
        ("cron", "Tokyo", {"Dockerfile": "FROM ruby\nENV TZ=Asia/Seoul"}, "Asia/Seoul"),
        ("cron", "Tokyo", pod("shop/other"), UNKNOWN),
        ("cron", "Tokyo", compose("build: ."), "Asia/Tokyo"),
        ("schedule", "Seoul", compose(f"build: ., {SEOUL}"), "Asia/Seoul"),
        ("schedule", "Tokyo", compose(f"build: ., {SEOUL}"), UNKNOWN),
        ("schedule", None, compose(f"build: ., {SEOUL}"), UNKNOWN),
    ],
)
def test_a_job_in_the_yaml_of_rails(listed, key, of_rails, files, zone):
    rails = {
        "config/recurring.yml": f"a:\n  class: A\n  {key}: 0 1 * * *\n",
        "config/application.rb": f"config.time_zone = '{of_rails}'" if of_rails else "",
    }
    assert listed(rails | files) == [f"fugit | 0 1 * * * | {zone}"]
