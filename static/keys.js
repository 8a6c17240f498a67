// Keyboard shortcuts. A control names its key in aria-keyshortcuts, and j and k stop at data-row.

const FIELD = "textarea, select, [contenteditable], input:not([type=checkbox], [type=radio], [type=file], [type=submit])";
const GO = "g";
const GO_WITHIN = 1500;

const isShown = (element) => element.checkVisibility() && !element.matches(":disabled");
const all = (selector, within = document) => [...within.querySelectorAll(selector)].filter(isShown);

// Rows

let place = null; // A name and not an element, because a poll replaces the elements.

const linkOf = (row) => (row.matches("a") ? row : row.querySelector("a[href]"));
const nameOf = (row) => row.dataset.row || row.id || linkOf(row)?.pathname;
const currentRow = () => place && all("[data-row]").find((row) => nameOf(row) === place.name);

function mark(row) {
  document.querySelector("[data-current]")?.removeAttribute("data-current");
  row.setAttribute("data-current", "");
  if (!row.matches("a, [tabindex]")) row.tabIndex = -1;
  place = { name: nameOf(row), index: all("[data-row]").indexOf(row) };
}

function move(step) {
  const rows = all("[data-row]");
  const from = currentRow() ?? (!place && rows.find((row) => row.matches("[aria-current], :has([aria-current])")));
  // A row that has left the list is followed by the one that took its place.
  const index = from ? rows.indexOf(from) + step : (place?.index ?? 0) + Math.min(step, 0);
  const row = rows[Math.max(0, Math.min(index, rows.length - 1))];
  if (!row) return;
  mark(row);
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

document.addEventListener("focusin", ({ target }) => {
  const row = target.closest("[data-row]");
  if (row) mark(row);
});

for (const moment of ["htmx:afterSwap", "htmx:afterSettle"]) {
  document.addEventListener(moment, () => {
    const row = currentRow();
    if (!row || row.hasAttribute("data-current")) return;
    mark(row);
    if (document.activeElement === document.body) row.focus({ preventScroll: true });
  });
}

// Keys

let wentAt = -Infinity;

const hasControl = (event) => (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");

function shortcutOf(event) {
  const key = event.key.toLowerCase();
  // Whether ? or / takes Shift depends on the keyboard.
  const shift = event.shiftKey && /^[a-z]/.test(key);
  const prefix = event.timeStamp - wentAt < GO_WITHIN ? `${GO} ` : "";
  return `${hasControl(event) ? "control+" : prefix}${shift ? "shift+" : ""}${key}`;
}

function answersTo(control, shortcut) {
  const keys = control.getAttribute("aria-keyshortcuts")?.toLowerCase() ?? "";
  return keys.startsWith(`${GO} `) ? keys === shortcut : keys.split(" ").includes(shortcut);
}

function controlFor(shortcut, within) {
  const controls = all("[aria-keyshortcuts]", within).filter((each) => answersTo(each, shortcut));
  const row = currentRow();
  return (
    controls.find((control) => row?.contains(control)) ??
    controls.find((control) => !control.closest("[data-row]")) ??
    // Never another row's, once one has been chosen: its owner may not have read it.
    (!place && controls.length === 1 ? controls[0] : undefined)
  );
}

function use(control) {
  if (!control.matches(FIELD)) return control.click();
  control.focus();
  if (control.type === "search") control.select();
}

function whileTyping(shortcut, field, dialog) {
  if (shortcut === "escape" && !dialog) return () => field.blur();
  if (!/^control\+(shift\+)?enter$/.test(shortcut) || !field.form) return null;
  const button = [...field.form.elements].find((each) => isShown(each) && answersTo(each, shortcut));
  if (button) return () => button.click();
  return shortcut === "control+enter" && (() => field.form.requestSubmit());
}

function actionFor(event, shortcut) {
  const [{ target }, dialog] = [event, document.querySelector("dialog[open]")];
  if (target.matches(FIELD)) return whileTyping(shortcut, target, dialog);
  if (shortcut === "enter" && target !== document.body) return target.matches("[data-row]:not(a)") && (() => linkOf(target)?.click());
  if (!hasControl(event) && localStorage.getItem("keys") === "off") return null;
  const control = controlFor(shortcut, dialog ?? document);
  if (control) return () => use(control);
  if (dialog) return null;
  return { j: () => move(1), k: () => move(-1), [GO]: () => (wentAt = event.timeStamp) }[shortcut];
}

// On the window, so that a menu or a field can claim a key first.
addEventListener("keydown", (event) => {
  // Safari ends a composition just before its last key, which only the code 229 gives away.
  if (event.defaultPrevented || event.isComposing || event.keyCode === 229 || !event.key) return;
  if (event.altKey && !event.getModifierState("AltGraph")) return;
  const shortcut = shortcutOf(event);
  wentAt = -Infinity;
  const action = actionFor(event, shortcut);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || shortcut === "j" || shortcut === "k") action();
});

for (const box of document.querySelectorAll("[data-keys-switch]")) {
  box.checked = localStorage.getItem("keys") !== "off";
  box.addEventListener("change", () => localStorage.setItem("keys", box.checked ? "on" : "off"));
}
