// Keeps the control in use where it is on the screen, while a reply changes what stands above it.
"use strict";
{
  const form = document.getElementById("form");
  let control;
  let top;

  // Safari gives a tapped checkbox no focus, so follow the input itself.
  form.addEventListener("input", (event) => (control = event.target));
  form.addEventListener("submit", () => (control = null));

  form.addEventListener("htmx:before:swap", () => {
    const isBelow = control && !document.getElementById("ask").contains(control);
    top = isBelow ? control.getBoundingClientRect().top : null;
  });

  form.addEventListener("drawn", () => {
    form.style.removeProperty("--held-space");
    if (top === null || !control?.offsetParent) return;
    scrollBy(0, control.getBoundingClientRect().top - top);
    // At the top of the page there is no room to scroll back, so some space makes up the rest.
    const missing = top - control.getBoundingClientRect().top;
    if (missing >= 1) form.style.setProperty("--held-space", `${missing}px`);
  });
}
