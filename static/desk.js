// The browser's half of infrastructure/pages.py: live regions, notices and the dialog.

const dialog = document.getElementById("dialog");
const notices = document.getElementById("notices");
const isLive = (element) => element.classList.contains("live");
const on = (name, handle) => document.addEventListener(name, handle);

document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

// Notices

function fade(notice) {
  setTimeout(() => notice.remove(), notice.matches(".failed, :has(button)") ? 12000 : 4000);
}

function undoButton({ label, url, token }) {
  const button = Object.assign(document.createElement("button"), { textContent: label, name: "token", value: token });
  button.setAttribute("hx-post", url);
  button.setAttribute("aria-keyshortcuts", "z");
  return button;
}

function say(text, failed, undo) {
  const notice = Object.assign(document.createElement("p"), { textContent: text });
  notice.className = failed ? "notice failed" : "notice";
  if (undo) notice.append(undoButton(undo));
  notices.replaceChildren(notice);
  htmx.process(notice);
  fade(notice);
}

[...notices.children].forEach(fade);

on("notice", ({ target, detail }) => {
  say(detail.text, detail.failed, detail.undo);
  if (!detail.failed) {
    dialog.close();
    if (target.matches("[data-reset]")) target.reset();
  }
  actedAt = Date.now();
  htmx.trigger(document.body, "refresh");
});

// Regions whose subject has been deleted or moved to another team. They say so once, and stop polling.
const gone = new WeakSet();

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  on(failure, ({ target, detail }) => {
    if (detail.xhr.getResponseHeader("HX-Trigger")) return;
    const isGone = detail.xhr.status === 404;
    if (isGone || !isLive(target)) say(isGone ? notices.dataset.gone : notices.dataset.failed, true);
    if (isGone) gone.add(target);
  });
}

// Live regions

let pointer = null;
let actedAt = 0;
let surprise = null;

const buttonUnderPointer = () => pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest("button");
const nameOf = (button) => button && button.id + button.getAttribute("hx-post");

on("pointermove", (event) => {
  pointer = event.pointerType === "mouse" ? { x: event.clientX, y: event.clientY } : null;
  if (nameOf(buttonUnderPointer()) !== surprise) surprise = null;
});

// Selected text and ticked rows hold a region still.
function hasSelection(region) {
  if (region.querySelector("[data-select]:checked")) return true;
  const selection = getSelection();
  return !selection.isCollapsed && region.contains(selection.anchorNode);
}

// A busy desk asks a region to let some turns pass. It does not while an action's outcome is awaited.
const AWAITED_FOR = 10000;
const rests = new WeakMap();

function isResting(region) {
  const turns = rests.get(region) ?? 0;
  rests.set(region, turns - 1);
  return turns > 0 && Date.now() - actedAt > AWAITED_FOR;
}

on("htmx:configRequest", (event) => {
  if (!isLive(event.target)) return;
  const isTimed = !event.detail.triggeringEvent;
  if ((isTimed && isResting(event.target)) || document.hidden || gone.has(event.target)) event.preventDefault();
  event.detail.headers["X-Stamp"] = event.target.dataset.stamp ?? "";
  event.detail.headers["X-Pulse"] = event.target.dataset.pulse ?? "";
});

// After an action of one's own, every region is rendered afresh, whatever its pulse.
const forgetPulses = () => document.querySelectorAll("[data-pulse]").forEach((region) => delete region.dataset.pulse);
document.addEventListener("refresh", forgetPulses, { capture: true });

on("htmx:beforeSwap", ({ detail }) => {
  const region = detail.target;
  if (!isLive(region)) return;
  rests.set(region, Number(detail.xhr.getResponseHeader("X-Rest")));
  if (hasSelection(region)) {
    detail.shouldSwap = false;
    return;
  }
  region.dataset.pulse = detail.xhr.getResponseHeader("X-Pulse") ?? "";
  if (!detail.shouldSwap) return;
  region.dataset.stamp = detail.xhr.getResponseHeader("X-Stamp");
  const opened = [...region.querySelectorAll("details[open][id]")].map((details) => details.id);
  const pane = region.closest("[data-follow]");
  const wasAtEnd = pane && pane.scrollHeight - pane.scrollTop - pane.clientHeight < 40;
  const aimedAt = nameOf(buttonUnderPointer());
  const restore = () => {
    opened.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
    if (wasAtEnd) showEnd(pane);
    const now = nameOf(buttonUnderPointer());
    if (aimedAt && now !== aimedAt && Date.now() - actedAt > 1000) surprise = now;
  };
  region.addEventListener("htmx:afterSwap", restore, { once: true });
});

// A card that is taller than the pane is shown from its top, where it says what will happen.
function showEnd(pane) {
  pane.scrollTop = pane.scrollHeight;
  const [card, heading] = [pane.querySelector(".card.pending"), pane.querySelector(".heading")];
  const hidden = card ? heading.getBoundingClientRect().bottom - card.getBoundingClientRect().top : 0;
  if (hidden > 0) pane.scrollTop -= hidden + 8;
}

// A link may name a message, which may be among those that are folded away.
const [named, unfold] = [document.getElementById(location.hash.slice(1)), document.getElementById("unfold")];
if (named) named.scrollIntoView({ block: named.matches(".message") ? "center" : "start" });
else if (unfold && location.hash.startsWith("#message-")) location.replace(unfold.search + location.hash);
else document.querySelectorAll("[data-follow]").forEach(showEnd);

// A click must not land on a button that a poll has put under a resting pointer, and nor must the
// second half of a double click.
document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest(".live button");
    const isSurprise = button && event.detail > 0 && nameOf(button) === surprise;
    if (isSurprise) say(notices.dataset.moved, true);
    if (isSurprise || (button && event.detail > 1)) event.stopPropagation();
    surprise = null;
  },
  { capture: true },
);

// The dialog, and the demo's samples

on("htmx:afterSwap", ({ detail }) => {
  if (detail.target === dialog && !dialog.open) dialog.showModal();
});

on("click", ({ target }) => {
  if (target.closest("[data-close]")) dialog.close();
  const sample = target.closest("[data-fill]");
  for (const name of sample ? ["name", "email", "body"] : []) {
    document.forms.contact.elements[name].value = sample.dataset[name];
  }
});

// Shows what is said of the chosen option alone.
on("change", ({ target }) => {
  for (const note of target.form?.querySelectorAll("[data-when]") ?? []) {
    if (note.dataset.when === target.name) note.hidden = !note.dataset.is.split(" ").includes(target.value);
  }
});
