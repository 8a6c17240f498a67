// Saves the text as it is typed. Until the server has it, this tab keeps a copy, which outlasts a
// reload, a lost connection or an expired sign-in.

const SAVE_AFTER = 1000;
const RETRY_AFTER = 5000;
const LONGEST_LOAD = 15000;

const newestShown = () => Math.max(0, ...[...document.querySelectorAll("[data-message]")].map((each) => each.dataset.message));

// Returns whether it has brought back text that the server never got.
export function keepDraft(form, { whose, keep, saved, unsaved }) {
  const { body, cc, kind, key, seen, csrfmiddlewaretoken } = form.elements;
  const [name, state] = [`draft:${whose}:${kind.value}`, form.querySelector(".state")];
  const values = () => new URLSearchParams([body, cc, kind, key, seen, csrfmiddlewaretoken].filter(Boolean).map((each) => [each.name, each.value]));
  let isBegun = body.value !== "";
  let timer = null;
  let leftAt = -Infinity;

  function changed() {
    sessionStorage.setItem(name, JSON.stringify({ body: body.value, cc: cc?.value, seen: seen.value }));
    state.textContent = "";
    timer ??= setTimeout(save, SAVE_AFTER);
  }

  // One at a time, so that an older text never lands on a newer.
  async function save() {
    const copy = sessionStorage.getItem(name);
    const isKept = copy === null || (await post());
    // The page that is about to replace this one may have been made before the text was saved.
    const isLeaving = performance.now() - leftAt < LONGEST_LOAD;
    if (isKept && !isLeaving && copy === sessionStorage.getItem(name)) sessionStorage.removeItem(name);
    const isBehind = sessionStorage.getItem(name) !== null;
    state.textContent = isBehind ? (isKept ? "" : unsaved) : body.value && saved;
    timer = isBehind ? setTimeout(save, isKept ? SAVE_AFTER : RETRY_AFTER) : null;
  }

  const post = () =>
    fetch(keep, { method: "POST", body: values(), redirect: "manual" }).then(
      (response) => response.status === 204,
      () => false,
    );

  function begin() {
    if (!isBegun) seen.value = Math.max(seen.value, newestShown());
  }

  body.addEventListener("input", () => {
    begin();
    isBegun = body.value !== "";
    changed();
  });
  cc?.addEventListener("input", changed);
  form.addEventListener("submit", begin, { capture: true }); // Files may be sent with no text.

  form.addEventListener("sent", ({ detail }) => {
    [body.value, key.value, seen.value, isBegun] = ["", detail.key, detail.seen, false];
    if (cc) cc.value = "";
    sessionStorage.removeItem(name);
    state.textContent = "";
  });

  form.addEventListener("stopped", ({ detail }) => {
    seen.value = detail.seen ?? seen.value;
    changed();
  });

  addEventListener("beforeunload", () => (leftAt = performance.now()));

  // A tab that is closed takes its copy with it.
  addEventListener("pagehide", () => sessionStorage.getItem(name) && navigator.sendBeacon(keep, values()));

  const copy = JSON.parse(sessionStorage.getItem(name));
  if (copy) {
    [body.value, seen.value, isBegun] = [copy.body, copy.seen, copy.body !== ""];
    if (cc) cc.value = copy.cc ?? "";
    changed();
  }
  return Boolean(copy?.body);
}
