// A button reloads the page. Come back to the same place, rather than to the job's anchor.
const PLACE = "scroll position";

addEventListener("submit", ({ target: form }) => {
  if (!form.matches(".in-place")) return;
  form.elements.to_anchor?.remove();
  sessionStorage.setItem(PLACE, JSON.stringify({ path: location.pathname, top: scrollY }));
});

const place = JSON.parse(sessionStorage.getItem(PLACE));
sessionStorage.removeItem(PLACE);
if (place?.path === location.pathname) scrollTo({ top: place.top });

// The second click of a double click could land on the next page: on Resume, after Pause.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

// htmx refreshes the list and a job's page. Leave alone what the reader has opened.
htmx.registerExtension("dashboard", {
  htmx_config_request: () => !document.hidden,
  htmx_before_morph_node(_, { oldNode, newNode }) {
    if (oldNode.matches("details")) newNode.open = oldNode.open;
  },
});

let focused, scrolled, tops;
const topOf = (element) => element.getBoundingClientRect().top;

addEventListener("htmx:before:swap", () => {
  focused = document.activeElement;
  scrolled = scrollY;
  const inView = [...document.querySelectorAll("main > [id], main tr[id]")].filter(
    (element) => !element.querySelector("tr") && topOf(element) < innerHeight && element.getBoundingClientRect().bottom > 0,
  );
  tops = inView.map((element) => [element, topOf(element)]);
});

addEventListener("htmx:after:swap", () => {
  // When the focused card moves, some browsers scroll to it and others drop the focus.
  if (scrollY !== scrolled) scrollTo(scrollX, scrolled);
  if (document.activeElement === document.body) document.getElementById(focused.id)?.focus({ preventScroll: true });
  // Keep in place what moved least. The browser's own anchoring would follow a card to the top.
  const shifts = tops.filter(([element]) => element.isConnected).map(([element, top]) => topOf(element) - top);
  const [least] = shifts.sort((one, other) => Math.abs(one) - Math.abs(other));
  if (scrollY > 0 && Math.abs(least) < innerHeight) scrollBy(0, least);
});

addEventListener("htmx:finally:request", ({ detail }) => {
  document.getElementById("outdated").hidden = detail.ctx.response?.status < 500;
});

// The editor shows the schedule's sentence and next runs as it is typed.
const editor = document.querySelector("[data-preview]");
const TIMING = ["app", "key", "config", "dialect", "timezone"];
let request;

editor?.addEventListener("input", async ({ target }) => {
  if (!TIMING.includes(target.name)) return;
  request?.abort();
  request = new AbortController();
  const query = new URLSearchParams(TIMING.map((name) => [name, editor.elements[name].value]));
  const preview = document.getElementById("preview");
  try {
    const reply = await fetch(`${editor.dataset.preview}?${query}`, { signal: request.signal });
    preview.innerHTML = reply.ok ? await reply.text() : "";
  } catch (error) {
    if (error.name !== "AbortError") preview.replaceChildren();
  }
});
