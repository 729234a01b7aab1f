// One undo history for the text, its scheduler and its zone, whether the user or the page changed them.
// It replaces the browser's own, which goes wrong as soon as a script has rewritten the box.
"use strict";
{
  const form = document.getElementById("form");
  const box = document.getElementById("expression");
  const SETTINGS = ["dialect", "timezone", "carried_dialect", "carried_timezone"];
  const CONVERSION = ["to", "to_timezone"]; // "Put it in the box" clears these, so Undo brings them back
  const COVERED = "#expression, #dialect, #timezone, #builder *";
  const BUTTONS = /^(fix|correct|example|convert|set-dialect|set-timezone)$/;
  const BURST_MS = 2000; // keystrokes that follow each other within this time are one step
  const MOST_STEPS = 200;
  const past = [];
  const future = [];
  let burst = null; // the control that is being typed in, and when its last key came
  let isUnanswered = false; // the last step asked the server for a change, which has not come yet
  let isOffered = false;
  let isSameEdit = false; // text of several lines can arrive as one input event for each line

  const control = (name) => form.querySelector(`[name=${name}]`);
  const valuesOf = (names) => Object.fromEntries(names.map((name) => [name, control(name)?.value ?? ""]));
  const isSame = (one, other) =>
    one.text === other.text && SETTINGS.every((name) => one.settings[name] === other.settings[name]);
  const snapshot = () => ({
    text: box.value,
    selection: [box.selectionStart, box.selectionEnd],
    settings: valuesOf(SETTINGS),
    conversion: valuesOf(CONVERSION),
  });
  let current = snapshot();

  function startStep() {
    if (!past.length || !isSame(past.at(-1), current)) past.push(current);
    past.splice(0, past.length - MOST_STEPS);
    future.length = 0;
    burst = null;
  }

  // Takes the newest state of `from` that differs from the present one, which goes to `to`.
  function move(from, to) {
    while (!isUnanswered && from.length && isSame(from.at(-1), current)) from.pop();
    if (!from.length) return;
    if (!isSame(from.at(-1), current)) to.push(current);
    const { text, selection, settings, conversion } = from.pop();
    const restored = current.conversion.to ? settings : { ...settings, ...conversion };
    box.value = text;
    box.setSelectionRange(...selection);
    for (const [name, value] of Object.entries(restored)) {
      if (control(name)) control(name).value = value;
    }
    current = snapshot();
    burst = null;
    isUnanswered = false;
    const button = document.getElementById("undone");
    button.value = JSON.stringify(restored);
    form.requestSubmit(button);
  }

  const undo = () => move(past, future);
  const redo = () => move(future, past);

  function showButtons() {
    const [undoButton, redoButton] = ["undo", "redo"].map((id) => document.getElementById(id));
    const hadFocus = [undoButton, redoButton].includes(document.activeElement) && document.activeElement;
    const earlier = past.filter((state) => !isSame(state, current));
    undoButton.disabled = !earlier.length;
    redoButton.disabled = !future.length;
    // Plain typing needs no buttons. Once they have appeared they stay, so that nothing jumps.
    isOffered ||= earlier.some((state) => state.isReplaced && state.text.trim());
    document.getElementById("history").hidden = !isOffered;
    if (hadFocus?.disabled) (hadFocus === undoButton ? redoButton : undoButton).focus();
  }

  form.addEventListener("beforeinput", (event) => {
    if (!event.target.matches(COVERED)) return;
    isSameEdit = false;
    const action = { historyUndo: undo, historyRedo: redo }[event.inputType]; // from the browser's menu
    if (action) {
      event.preventDefault();
      action();
    } else if (event.target === box) {
      current = snapshot();
      if (box.selectionStart !== box.selectionEnd && !event.isComposing) burst = null;
    }
  });

  form.addEventListener("edited", ({ detail: { target, isKeystroke } }) => {
    if (!target.matches(COVERED)) return;
    const isInBurst = isKeystroke && burst?.target === target && Date.now() - burst.at < BURST_MS;
    if (!isInBurst && !(isSameEdit && target === box)) startStep();
    isSameEdit = target === box;
    setTimeout(() => (isSameEdit = false));
    burst = isKeystroke ? { target, at: Date.now() } : null;
    isUnanswered = target.matches("#builder *");
    if (isUnanswered || (target === box && !isKeystroke)) past.at(-1).isReplaced = true;
    current = snapshot();
  });

  function startReplacing() {
    startStep();
    past.at(-1).isReplaced = isUnanswered = true;
  }

  form.addEventListener("submit", ({ submitter }) => {
    if (BUTTONS.test(submitter?.name)) startReplacing();
  });
  addEventListener("popstate", () => history.state && history.state.text !== current.text && startReplacing());

  form.addEventListener("drawn", () => {
    current = snapshot();
    isUnanswered = false;
    showButtons();
  });

  form.addEventListener("click", ({ target }) => {
    if (target.id === "undo") undo();
    if (target.id === "redo") redo();
  });

  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    const hasOwnHistory = event.target.matches("textarea, input:not([type=checkbox])") && !event.target.matches(COVERED);
    // On a keyboard without Latin letters, the key's place counts.
    const key = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
    const action = { z: event.shiftKey ? redo : undo, y: event.ctrlKey && redo }[key];
    if (!action || hasOwnHistory) return;
    event.preventDefault();
    action();
  });
}
