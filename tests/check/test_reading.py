def test_a_zones_letter_case_where_it_is_not_known_to_matter(listed):
    files = {"a.yml": "on:\n  schedule:\n  - {cron: 1 1 * * *, timezone: asia/seoul}\n"}
    assert listed(files) == ["GitHub Actions | 1 1 * * * | Asia/Seoul"]
