"""Pieces of the files that several kinds' tests write."""

CHART = {"Chart.yaml": "name: a\n"}
RULE = 'resource "aws_cloudwatch_event_rule" "a" {{\n  schedule_expression = {}\n}}\n'
FUNCTION = "provider: {{name: {}}}\nfunctions:\n  a:\n    events:\n      - schedule: {}\n"


def cron_job(*settings):
    return "kind: CronJob\nspec:\n" + "".join(f"  {setting}\n" for setting in settings)


def named_job(name, *settings):
    return f"metadata: {{name: {name}}}\n" + cron_job(*settings)


def stack(top, properties):
    return (
        f"{top}\nResources:\n  A:\n    Type: AWS::Scheduler::Schedule\n    Properties:\n"
        + "".join(f"      {each}\n" for each in properties)
    )
