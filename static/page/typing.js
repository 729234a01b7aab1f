// A value typed into the builder is applied at each key, so the `2` of a refused `24` must be taken
// back. This tells the server what the expression was before the first key.
"use strict";
{
  const form = document.getElementById("form");
  const lineBefore = document.getElementById("line-before-typing");
  let typed = null; // the input, its value before the first key, and its latest value and edit

  form.addEventListener("beforeinput", ({ target, inputType }) => {
    if (!target.matches("#builder input")) return;
    const isDeleting = inputType.startsWith("delete");
    // Deleting what has been accepted starts another value.
    const startsAgain = isDeleting && !typed?.wasDeleting && !form.classList.contains("waiting");
    if (typed?.input !== target || (startsAgain && target.validity.valid)) start(target, target.value);
    typed.latest = target.value;
    typed.wasDeleting = isDeleting;
  });

  function start(input, value) {
    typed = { input, value };
    lineBefore.value = form.elements["builder-line"].value;
  }

  function stop() {
    typed = null;
    lineBefore.value = "";
  }

  // This listens in the capturing phase, to be done before the request is sent.
  form.addEventListener(
    "input",
    ({ target, inputType }) => {
      if (target !== typed?.input || !inputType) return stop();
      const isTypedOver = !typed.wasDeleting && target.value.length <= typed.latest.length;
      if (isTypedOver && isAllowed(target, typed.latest) && !form.classList.contains("waiting")) {
        start(target, typed.latest);
      }
    },
    true,
  );
  form.addEventListener("submit", ({ submitter }) => submitter?.name && stop(), true);

  const isAllowed = (input, value) =>
    input.type !== "number" || (/^\d+$/.test(value) && +input.min <= +value && +value <= +input.max);

  // A refused number goes back to what the expression has, once the user has left the control.
  function putBack() {
    if (!typed || isAllowed(typed.input, typed.input.value)) return;
    if (typed.input !== document.activeElement) typed.input.value = typed.value;
  }

  form.addEventListener("focusout", putBack);
  form.addEventListener("drawn", putBack);
}
