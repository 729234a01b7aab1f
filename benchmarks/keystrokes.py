"""The time from a keystroke to the painted sentence, in Chromium, on loopback."""

import shutil
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from benchmarks.serving import served

LINES = ("0 9 * * 1-5", "0 2 * * *", "0 8-18 1,15 * *")
KEYS = "12345" * 4

# A frame's callback runs just before it is painted, and a message that it posts just after.
_TIME_NEXT_KEYSTROKE = """() => {
  window.took = new Promise((resolve) => {
    const sentence = () => document.getElementById("headline").textContent;
    const before = sentence();
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true });
    const observer = new MutationObserver(() => {
      if (sentence() === before) return;
      observer.disconnect();
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - pressed);
      requestAnimationFrame(() => port2.postMessage(0));
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
}"""


def keystroke_times() -> list[float]:
    """Type over the minute of each line, and return the milliseconds until each new sentence."""
    times = []
    with served("explainer", "serve") as (port, _), sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        page = browser.new_page(timezone_id="Asia/Kolkata", locale="en")
        for line in LINES:
            page.goto(f"http://127.0.0.1:{port}/?expression={line}&timezone=Europe/Amsterdam")
            page.wait_for_load_state("networkidle")
            for key in KEYS:
                page.locator("#expression").evaluate(
                    "box => (box.focus(), box.setSelectionRange(0, 1))"
                )
                page.evaluate(_TIME_NEXT_KEYSTROKE)
                page.wait_for_timeout(150)
                page.keyboard.press(key)
                times.append(page.evaluate("took"))
    return times


def print_keystroke_times() -> None:
    times = keystroke_times()
    print(
        f"Keystroke to paint, {len(times)} keys: median {median(times):.0f} ms, "
        f"90th percentile {quantiles(times, n=10)[-1]:.0f} ms, best {min(times):.0f} ms"
    )


if __name__ == "__main__":
    print_keystroke_times()
