// The second click of a double click counts only on the control that took the first. See double_click.py.

// A control is known by its widget's key and its label, since a redraw may replace or reuse its element.
// The key of an Undo button names what it would undo, and yet it is the same button.
function controlAt(target) {
  const control = target.closest?.("button, a, label");
  if (!control) return "";
  const key = control.closest('[class*="st-key-"]')?.className.match(/st-key-\S+/)[0] ?? "";
  return key.startsWith("st-key-review-undo") ? "undo" : `${key} ${control.textContent}`;
}

let first = "";

function guard(event) {
  if (event.detail === 1) first = controlAt(event.target);
  if (event.detail < 2 || controlAt(event.target) === first) return;
  event.preventDefault();
  event.stopPropagation();
}

export default function () {
  if (globalThis.rubricspaceGuardsClicks) return;
  globalThis.rubricspaceGuardsClicks = true;
  for (const kind of ["mousedown", "click"]) document.addEventListener(kind, guard, true);
}
