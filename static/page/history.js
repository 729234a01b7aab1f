// Back, Forward and reload. Each entry holds the box and the options in the browser's own history
// state, since a paste may have a password in it and so never goes into the URL.
"use strict";
{
  const form = document.getElementById("form");
  const box = document.getElementById("expression");
  // Keystrokes in a burst share one entry; any other change gets its own.
  const BURST_MS = 2000;
  let burstUntil = 0;

  const drawn = () => document.getElementById("state").dataset;
  const openCards = () => [...form.querySelectorAll("details[open]")].map((card) => card.id);
  const snapshot = (text) => ({ text, options: drawn().options, open: openCards() });
  const isSame = (one, other) => one.text === other?.text && one.options === other?.options;
  let shown = snapshot(box.defaultValue);
  // Chromium keeps an entry's state when a link leads to the same URL, as the logo's can.
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") history.replaceState(shown, "");

  form.addEventListener("drawn", ({ detail: { cause } }) => {
    shown = snapshot(box.value);
    const isSameStep = cause === "same" || (cause === "keys" && Date.now() < burstUntil);
    const method = isSameStep || isSame(shown, history.state) ? "replaceState" : "pushState";
    history[method](shown, "", drawn().url);
    burstUntil = cause === "keys" ? Date.now() + BURST_MS : 0;
  });

  function restore() {
    if (!history.state) return history.replaceState(shown, "");
    if (isSame(shown, history.state) && !form.classList.contains("waiting")) return;
    box.value = history.state.text;
    const button = document.getElementById("restore");
    button.value = history.state.options;
    form.requestSubmit(button);
  }

  addEventListener("popstate", restore);
  // htmx takes over the form at this event, and it listened first.
  document.addEventListener("DOMContentLoaded", () => setTimeout(restore));

  // Cards that were open stay open after a reload, though they may be drawn only by the reply.
  let toOpen = history.state?.open ?? [];

  function reopen() {
    for (const id of toOpen) document.getElementById(id)?.setAttribute("open", "");
  }

  reopen();
  form.addEventListener("drawn", reopen, { once: true });
  form.addEventListener("input", () => (toOpen = []), { once: true });
  const noteOpenCards = () => history.state && history.replaceState({ ...history.state, open: openCards() }, "");
  form.addEventListener("toggle", noteOpenCards, true);
}
