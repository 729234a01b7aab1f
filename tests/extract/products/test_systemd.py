def test_a_timers_value_that_goes_on_past_a_comment(listed):
    files = {"a.timer": "[Timer]\nOnCalendar=Mon \\\n# early\n04:00\n"}
    assert listed(files) == ["systemd | Mon 04:00"]


def test_timers(listed):
    files = {
        "a.timer": "[Unit]\nOnCalendar=1:00\n[Timer]\n",
        "b.timer": "[Timer]\nOnCalendar=2:00\nOnBootSec=\n",
        "c.timer": "[Timer]\nOnCalendar=3:00\n",
        "c.timer.d/a.conf": "[Timer]\nOnCalendar=\nOnCalendar=4:00\n",
        "d.timer.d/a.conf": "[Timer]\nOnCalendar=5:00\n",
        "e.timer": "[Timer]\nOnBootSec=5\n",
        "e.timer.d/a.conf": "[Timer]\nOnCalendar=6:00\n",
    }
    assert listed(files) == [
        "systemd | 1:00 | misplaced-setting",
        "systemd | 2:00 | off | timer-reset",
        "systemd | 3:00 | off",
        "systemd | relative-timer",
        "systemd | 4:00",
        "systemd | 5:00 | drop-in-adds",
        "systemd | 6:00",
    ]
