import pytest


def test_renovate_in_a_package_and_the_job_that_starts_renovate(listed):
    files = {
        "package.json": '{"renovate":{"timezone":"Asia/Seoul","schedule":["* 1 * * *"]}}',
        "renovate/a.json": '{"kind":"CronJob","spec":{"schedule":"1 1 * * *"}}',
    }
    assert listed(files) == ["Renovate | * 1 * * * | Asia/Seoul", "Kubernetes | 1 1 * * *"]


# The verdicts are those of Renovate 44.121.2's check, with the Croner 10.0.1 that it pins.
@pytest.mark.parametrize(
    ("schedule", "error"),
    [
        *((text, None) for text in ("* 3 * * SAT-SUN", "* 3 * * MON-SUN", "*/1 3 * * *")),
        *((text, None) for text in ("* * * * * *", "* 3 L * *", "* 3 * * 5#2")),
        *((text, "window-minute") for text in ("0-59 3 * * *", "* 0 3 * * *", "@daily")),
        ("* 3/2 * * *", "step-needs-range"),
        ("* 3 L-2 * *", "unsupported-form"),
        ("* 22-2 * * *", "backwards-range"),
    ],
)
def test_its_grammar_is_croners(checked, schedule, error):
    (job,) = checked({"renovate.json": f'{{"schedule": ["{schedule}"]}}'}).findings
    assert (job.error and job.error.code) == error


@pytest.mark.parametrize(
    ("setting", "zone"), [("", "Asia/Tokyo"), ('"timezone": "Asia/Baku", ', "Asia/Baku")]
)
def test_a_preset_sets_the_zone_unless_the_file_does(states_in, setting, zone):
    rules = '"packageRules": [{"schedule": ["* 3 * * *"]}]'
    text = f'{{{setting}"extends": [":timezone(Asia/Tokyo)"], {rules}}}'
    assert states_in({"renovate.json": text}) == [zone]
