from tests.extract.manifests import RULE


def test_terraforms_variables(listed):
    files = {
        "a.tf": RULE.format("var.a")
        + RULE.format('"cron(${local.minute} ${var.hours["b"]} * * ? *)"')
        + RULE.format('var.on ? "rate(1 day)" : "rate(2 days)"')
        + RULE.format("local.loop")
        + RULE.format("each.value.at\n  for_each = local.jobs\n  state = each.value.state"),
        "terraform.tfvars": 'a = "cron(1 1 * * ? *)"\n',
        "z.tf": """variable "a" {}
variable "on" { default = false }
variable "hours" {
  type    = map(object({ a = string }))
  default = { "b" : 1 }
}
locals {
  minute = 2 # a comment
  loop   = local.loop
  names  = { for k, v in var.x : k => v if v != "}" }
  script = <<-END
    }
  END
  jobs = {
    c = { at = "cron(3 1 * * ? *)", state = "DISABLED" }
    d = { at = "cron(4 1 * * ? *)", state = "ENABLED" }
  }
}
""",
    }
    assert listed(files) == [
        "EventBridge | 1 1 * * ? *",
        "EventBridge | 2 1 * * ? *",
        "EventBridge | rate(2 days)",
        "EventBridge | placeholder",
        "EventBridge | 3 1 * * ? * | off",
        "EventBridge | 4 1 * * ? *",
    ]


def test_terraforms_conditions_and_functions(listed):
    files = {
        "a.tf": 'variable "env" { default = "dev" }\nlocals { at = { dev = "1 1" } }\n'
        + RULE.format('var.env == "dev" ? "rate(1 day)" : "rate(2 days)"')
        + RULE.format('format("cron(%s * * ? *)", lookup(local.at, var.env, "9 9"))')
        + RULE.format('"rate(3 days)"\n  count = var.env != "dev" ? 1 : 0')
        + RULE.format('"cron(${split(":", var.env)[1]} 1 * * ? *)"')
    }
    assert listed(files) == [
        "EventBridge | rate(1 day)",
        "EventBridge | 1 1 * * ? *",
        "EventBridge | rate(3 days) | off",
        "EventBridge | placeholder",
    ]


def test_a_missing_brace_does_not_repeat_the_resources_after_it(checked):
    unclosed = 'resource "aws_cloudwatch_event_rule" "{}" {{\n  schedule_expression = "{}"\n'
    text = unclosed.format("a", "rate(1 day)") + unclosed.format("b", "rate(2 days)")
    found = [(each.name, each.expression) for each in checked({"a.tf": text}).findings]
    assert found == [("a", "rate(1 day)"), ("b", "rate(2 days)")]
