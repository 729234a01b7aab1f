// Keeps the form in step with the server: when to ask, and what a reply may touch.
// The rules and the hidden fields are in docs/page-internals.md.
// Other scripts hear `edited` at each input and `drawn` after each reply, and may wait for the class
// `waiting` to go.
"use strict";
{
  const form = document.getElementById("form");
  const box = document.getElementById("expression");
  const fields = form.elements;
  const TYPING_PAUSE_MS = 500; // longer than the gap between a slow typist's keys
  const ERRORS = ".refusal, .refused, .error";
  let inFlight = null; // htmx's context of the request under way
  const typedSince = new Set(); // the controls that got a keystroke after that request was sent
  let lastKeystroke = 0;
  let heldError; // the timer that will draw a reply with an error
  let focused;
  let untouched = [];
  let unanswered; // the button whose reply has not come yet
  // How the request came about, which decides whether it gets a history entry of its own.
  let cause = "step";

  document.documentElement.classList.add("scripted");

  // Sends the form now. By `hx-sync`, this cancels a request that is under way.
  function refresh() {
    form.classList.add("waiting");
    if (unanswered) form.requestSubmit(unanswered);
    else htmx.trigger(form, "refresh");
  }

  // Tells the server whether the box holds a new paste, and which choices are older than it.
  function noteChange(isKeystroke) {
    if (isKeystroke) {
      fields.change.value ||= "keys";
      return;
    }
    fields.change.value = "paste";
    for (const name of ["dialect", "timezone"]) {
      fields[`shown-${name}`].value = new FormData(form).get(name);
    }
  }

  form.addEventListener("input", (event) => {
    if (!event.target.name) return;
    const isKeystroke = /^(delete|insertComposition|insertLineBreak)/.test(event.inputType) || event.data?.length === 1;
    // A first key that replaces the whole text starts a new one, as a paste does.
    if (event.target === box) noteChange(isKeystroke && box.value.length > 1);
    form.dispatchEvent(new CustomEvent("edited", { detail: { target: event.target, isKeystroke } }));
    if (event.target === box || unanswered?.name === `set-${event.target.name}`) unanswered = null;
    cause = isKeystroke ? "keys" : "step";
    if (isKeystroke) lastKeystroke = performance.now();
    if (isKeystroke && inFlight) typedSince.add(event.target);
    else refresh();
  });

  form.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
    inFlight = ctx;
    typedSince.clear();
    clearTimeout(heldError);
  });

  form.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
    if (ctx !== inFlight) return; // a newer request has cancelled this one
    inFlight = null;
    if (typedSince.size) refresh();
  });

  // A download is the browser's own job, so neither htmx nor our scripts hear of it.
  addEventListener("submit", (event) => event.submitter?.hasAttribute("formaction") && event.stopPropagation(), true);

  form.addEventListener("submit", (event) => {
    form.classList.add("waiting");
    cause = { restore: "same", undone: "undo" }[event.submitter?.id] ?? "step";
    // Newer input cancels this request, so it is sent again. Other buttons would overwrite that input.
    unanswered = /^(set-|fix$)/.test(event.submitter?.name) ? event.submitter : null;
  });

  // The second click of a double click would land on whatever button took the first one's place.
  form.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("button[name]:not(.actions *)")) event.preventDefault();
  });

  htmx.registerExtension("keep-what-the-user-holds", {
    htmx_before_morph_node(_, { oldNode, newNode }) {
      if (newNode.hasAttribute("data-unchanged") || oldNode === box) {
        untouched.push(oldNode);
        return false;
      }
      if (oldNode.matches("details")) newNode.open = oldNode.open;
    },
  });

  // Morphing changes attributes, which a control that was once touched no longer follows.
  function showDrawnValues() {
    const isRestored = cause === "same" || cause === "undo";
    for (const control of fields) {
      if (untouched.some((node) => node.contains(control))) continue;
      if (control.options) {
        const drawn = [...control.options].findIndex((option) => option.defaultSelected);
        if (control.selectedIndex !== Math.max(drawn, 0)) control.selectedIndex = Math.max(drawn, 0);
      } else if (control.type === "checkbox") {
        control.checked = control.defaultChecked;
      } else if (control.matches("input, textarea") && (control !== focused || control.disabled || isRestored)) {
        control.value = control.defaultValue;
      }
    }
  }

  // Even the same value would make the browser work out the whole page's styles again.
  function setLanguage(element, lang, dir) {
    if (element.lang !== lang || element.dir !== dir) Object.assign(element, { lang, dir });
  }

  function hasNewError(reply) {
    const messages = (parent) => [...parent.querySelectorAll(ERRORS)].map((error) => error.textContent);
    const shown = new Set(messages(form));
    return messages(reply).some((message) => !shown.has(message));
  }

  // A reply sets every control but the box, and the box too if a button or the builder rewrote it.
  function wouldUndoTyping(reply) {
    return [...typedSince].some((control) => control !== box || reply.querySelector("#state[data-expression]"));
  }

  form.addEventListener("htmx:before:swap", (event) => {
    const { ctx, tasks } = event.detail;
    const reply = tasks.at(-1)?.fragment ?? new DocumentFragment();
    if (typedSince.size && (wouldUndoTyping(reply) || hasNewError(reply))) return event.preventDefault();
    const untilPause = lastKeystroke + TYPING_PAUSE_MS - performance.now();
    if (cause === "keys" && untilPause > 0 && hasNewError(reply)) {
      heldError = setTimeout(() => htmx.swap(ctx), untilPause);
      return event.preventDefault();
    }
    focused = document.activeElement;
    untouched = [];
  });

  form.addEventListener("htmx:after:swap", (event) => {
    const status = event.detail.ctx.response.status;
    if (status >= 400) return finish(status === 413 ? "too-large" : "failure");
    unanswered = null;
    const state = document.getElementById("state").dataset;
    if ("expression" in state) {
      const { selectionStart, selectionEnd } = box;
      box.value = state.expression;
      box.setSelectionRange(selectionStart, selectionEnd);
    }
    if ("invalid" in state) box.setAttribute("aria-invalid", "true");
    else box.removeAttribute("aria-invalid");
    showDrawnValues();
    if (typedSince.size) noteChange(true); // the reply has reset the hidden field
    setLanguage(document.documentElement, state.ownLang, state.ownDir);
    setLanguage(document.body, state.lang, state.dir);
    document.title = state.title;
    // A button that has done its job is gone, and the keyboard needs somewhere to be.
    if (!focused.isConnected) box.focus();
    form.dispatchEvent(new CustomEvent("drawn", { detail: { cause } }));
    finish(null);
  });

  form.addEventListener("htmx:error", () => finish("failure"));

  function finish(failure) {
    if (typedSince.size) return; // the next request follows at once
    for (const id of ["failure", "too-large"]) document.getElementById(id).hidden = id !== failure;
    form.classList.toggle("stale", failure !== null);
    form.classList.remove("waiting");
    form.dispatchEvent(new Event("settled"));
  }

  // Only the browser knows its zone. The cookie lets the server draw later pages in it at once.
  const zone = `browser_timezone=${encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone)}`;
  const isNewZone = !document.cookie.split("; ").includes(zone);
  if (isNewZone) {
    const path = new URL(form.action).pathname.replace(/(.)\/$/, "$1");
    document.cookie = `${zone}; path=${path}; max-age=31536000; samesite=lax`;
  }

  htmx.process(form); // htmx would do this a moment later, and miss any input before that

  addEventListener("load", () => {
    if (form.classList.contains("waiting")) return;
    // On a slow connection, a paste can come before this script.
    const isPasted = box.value !== box.defaultValue;
    if (isPasted || (isNewZone && !fields.view_timezone.value)) {
      cause = isPasted ? "step" : "same";
      refresh();
    }
  });
}
