def test_compute_engines_zone(listed):
    files = {
        "a.tf": """resource "google_compute_resource_policy" "a" {
  instance_schedule_policy {
    vm_start_schedule { schedule = "1 1 * * *" }
    time_zone = "Asia/Seoul"
  }
}"""
    }
    assert listed(files) == ["Compute Engine | 1 1 * * * | Asia/Seoul"]
