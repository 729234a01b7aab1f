from tests.extract.manifests import RULE, stack


def test_cloudformations_maps_joins_and_stored_parameters(listed):
    files = {
        "a.yaml": stack(
            "Parameters: {H: {Default: 2}}\nMappings: {M: {a: {zone: Asia/Seoul}}}",
            [
                "ScheduleExpression: !Join ['', ['cron(1 ', !Ref H, ' * * ? *)']]",
                "ScheduleExpressionTimezone: !FindInMap [M, a, zone]",
            ],
        ),
        "b.yaml": stack(
            "Parameters: {At: {Type: 'AWS::SSM::Parameter::Value<String>', Default: /a/b}}",
            ["ScheduleExpression: !Ref At"],
        ),
    }
    assert listed(files) == ["EventBridge | 1 2 * * ? * | Asia/Seoul", "EventBridge | placeholder"]


def test_aws_schedules_that_have_ended_or_whose_whole_resource_is_off(listed):
    files = {
        "a.yaml": stack(
            "", ["ScheduleExpression: cron(1 1 * * ? *)", "EndDate: 2020-01-01T00:00:00.000Z"]
        ),
        "b.tf": 'resource "aws_dlm_lifecycle_policy" "a" {\n  state = "DISABLED"\n'
        '  create_rule {\n    cron_expression = "cron(2 1 * * ? *)"\n  }\n}\n',
    }
    assert listed(files) == ["EventBridge | 1 1 * * ? * | off", "EventBridge | 2 1 * * ? * | off"]


def test_awss_services(listed):
    files = {
        "a.tf": RULE.format('"at(2030-01-01T00:00:00)"')
        + """resource "aws_synthetics_canary" "a" {
  schedule { expression = "rate(0 minute)" }
}
resource "aws_appflow_flow" "a" {
  scheduled { schedule_expression = "rate(1minutes)" }
}
resource "aws_backup_plan" "a" {
  rule { schedule = "cron(1 1 * * ? *)" }
  rule { schedule = "cron(2 1 * * *)" }
}
""",
        "b.yml": """Parameters:
  Schedule: {Default: "cron(3 1 * * ? *)"}
Resources:
  A:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        B: {Type: Schedule, Properties: {Schedule: !Ref Schedule, Enabled: false}}
""",
    }
    assert listed(files) == [
        "EventBridge | at(2030-01-01T00:00:00) | at-in-rule",
        "EventBridge | own-syntax",
        "EventBridge | rate(1 minutes)",
        "EventBridge | 1 1 * * ? *",
        "EventBridge | cron(2 1 * * *) | field-count",
        "EventBridge | 3 1 * * ? * | off",
    ]


def test_the_next_run_lies_between_a_start_and_an_end(checked):
    start = ["ScheduleExpression: cron(0 1 * * ? *)", "StartDate: 2027-03-01T01:00:00Z"]
    end = ["ScheduleExpression: cron(0 1 * * ? *)", "EndDate: 2027-01-04T00:30:00Z"]
    report = checked({"a.yaml": stack("", start), "b.yaml": stack("", end)}).report()
    assert [str(each.next_run) for each in report.schedules] == [
        "2027-03-01 01:00:00+00:00",
        "None",
    ]
    assert [sum(row.runs) for row in report.timeline.rows] == [0, 0]


def test_an_offset_puts_off_the_next_run(checked):
    window = (
        'resource "aws_ssm_maintenance_window" "a" {\n'
        '  schedule = "cron(0 9 ? * SUN *)"\n  schedule_offset = 2\n}'
    )
    (finding,) = checked({"a.tf": window}).findings
    assert str(finding.next_run) == "2027-01-05 09:00:00+00:00"  # two days after one that is past
    assert [each.code for each in finding.warnings] == ["schedule-offset"]
