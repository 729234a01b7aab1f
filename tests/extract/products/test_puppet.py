def test_hiera(listed):
    files = {
        "data/a.yaml": "cron::job:\n  a: {command: /a, minute: 1, hour: [1, 5]}\n"
        "  b: {command: /b, minute: 2, ensure: absent}\n  c: {command: /c, hour: '%{x}'}\n"
        "cron::daily:\n  d: {command: /d, minute: 4}\n"
        "other::jobs:\n  e: {command: e, hour: 1}\n"
    }
    assert listed(files) == [
        "Unix cron | 1 1,5 * * *",
        "Unix cron | placeholder",
        "Unix cron | 4 0 * * *",
    ]


def test_puppet_and_chef(listed):
    files = {
        "a.pp": """class a (Integer $h = 1) {
  cron {
    'a': command => "a; ${b} }", minute => 1, hour => $h, weekday => ['Monday', 'Friday'];
    'b': command => 'b', minute => fqdn_rand(60, 'b'), hour => 1;
  }
  # cron { 'c': command => 'c' }
  cron::daily { 'd': command => 'd', hour => '1' }
  cron { default: hour => 1; 'e': minute => 3 }
  cron::job::multiple { 'f': jobs => [{ 'minute' => '4', command => "${f}" }, { minute => 5 }] }
}""",
        "attributes/default.rb": "default['a']['hour'] = '1'\n",
        "recipes/a.rb": "cron 'a' do\n  minute '2'\n  hour node['a']['hour']\n"
        "  command 'a'\nend\n"
        "cron 'b' do\n  command 'b'\n  action :delete\nend\n",
    }
    assert listed(files) == [
        "Unix cron | 1 1 * * Mon,Fri",
        "Unix cron | placeholder",
        "Unix cron | 0 1 * * *",
        "Unix cron | 3 1 * * *",
        "Unix cron | 4 * * * *",
        "Unix cron | 5 * * * *",
        "Unix cron | 2 1 * * *",
    ]
