from explainer import check_text

STATES = """\
{% set at = 4 %}
water-plots:
  cron.present:
    - name: /opt/water hush
    - minute: '*/5'  # often
    - dayweek: 1

/opt/weed hush:
  cron:
    - present
    - special: '@daily'
    - commented: True
  file.managed:
    - minute: 3
{#
old:
  cron.present:
    - hour: 1
#}
gone:
  cron.absent:
    - hour: 1
computed:
  cron.present:
    - hour: {{ at }}
spread:
  cron.present:
    - minute: random
branching:
  cron.present:
    - minute: 0
{% if night %}
    - hour: 2
{% endif %}
"""


def test_cron_states():
    found = check_text(STATES, "salt/plots.sls").schedules
    assert [(each.line, each.name, each.expression, each.disabled) for each in found[:2]] == [
        (3, "water-plots", "*/5 * * * 1", False),
        (9, "weed", "@daily", True),
    ]
    assert [each.status for each in found[2:]] == ["unchecked"] * 3
    assert "hush" not in repr(found)


def test_a_pasted_state():
    (found,) = check_text("a:\n  cron.present:\n    - minute: 7\n    - hour: 2").schedules
    assert found.expression == "7 2 * * *"
