// The server draws every screen. This sends forms and follows links without leaving the page.
//
// All that a marker does is a step in one queue. While a step waits for the server, later ones
// wait behind it, and so keys act in the order in which they were pressed, however slow a save is.
const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const FIELD = "textarea, select, input:not([type=hidden], [type=checkbox], [type=radio])";
const CONTROL = `button, a[href], ${FIELD}`;
// The keys that put the cursor in a field, so that what follows them is text and not commands.
const FIELD_KEYS = ["c", "s", "n", "/"];
const headers = { "Statgrade-Tab": $("#screen").dataset.tab };
// Text that is typed during a save goes here until its own field is ready.
const ahead = $("#ahead");
const steps = [];
// What has been typed but not saved, by its field's signature. It outlasts its screen.
const drafts = new Map();
let busy = false;
let running = null;
let shownAddress = address();
let shownAt = Date.now();

function address() {
  return $("[data-here]")?.dataset.here ?? location.pathname.split("/").pop() + location.search;
}

function say(text, kind) {
  $("#note").replaceChildren(Object.assign(document.createElement("strong"), { textContent: text, className: kind }));
}

// ---- Finding a control again, once its screen has been redrawn

function signature(control) {
  const { form, name } = control;
  const fixed = () => [...form.querySelectorAll("[type=hidden]")].map((input) => input.value);
  const owner = form && (form.getAttribute("id") ?? [form.getAttribute("action"), fixed()]);
  const target = ["href", "formaction", "value"].map((attribute) => control.getAttribute(attribute));
  return JSON.stringify([owner, name, control.dataset.toggles, control.matches(FIELD) || target]);
}

const find = (wanted, selector = CONTROL) => $$(selector).find((control) => signature(control) === wanted);
const isEdited = (field) => !field.matches("select") && field.value !== field.defaultValue;
const editedFields = () => $$(`#screen form[method=post] :is(${FIELD})`).filter(isEdited);

// ---- Drawing a screen

// Redrawing between the press and the release of a button would lose the click, and redrawing
// while an accent or an ideograph is being composed would lose that.
let gesture = null;
for (const [start, ...ends] of [["pointerdown", "click", "pointercancel"], ["compositionstart", "compositionend"]]) {
  addEventListener(start, () => {
    gesture = new Promise((resolve) => {
      for (const end of ends) addEventListener(end, () => setTimeout(resolve), { once: true });
      setTimeout(resolve, start === "pointerdown" ? 700 : 10000);
    });
  });
}

function keepDrafts() {
  const edited = editedFields();
  for (const field of $$(`#screen :is(${FIELD})`)) {
    if (!edited.includes(field)) drafts.delete(signature(field));
  }
  for (const field of edited) {
    drafts.set(signature(field), {
      value: field.value,
      formId: field.form.getAttribute("id"),
      // A draft hides whatever another marker has saved to its field since it was begun.
      seen: field.form.dataset.seen ?? $("#screen").dataset.seen,
    });
  }
}

function restoreDrafts() {
  for (const [wanted, { value, formId, seen }] of drafts) {
    openLineForm(formId);
    const field = find(wanted, FIELD);
    if (!field) continue;
    field.value = value;
    field.form.dataset.seen = seen;
    field.closest("details")?.setAttribute("open", "");
  }
}

function show(screen, url, isNewPlace) {
  const focused = document.activeElement.closest(`#screen :is(${FIELD})`);
  const cursor = focused && [signature(focused), focused.selectionStart, focused.selectionEnd];
  const opened = $$("details[id][open]").map((details) => details.id);
  const scrolled = $$(".pane[id]").map((pane) => [pane.id, pane.scrollTop]);
  keepDrafts();
  $("#screen").replaceWith(screen);
  const shownUrl = new URL($("[data-here]")?.dataset.here ?? url, location);
  shownUrl.searchParams.delete("saved");
  history[isNewPlace ? "pushState" : "replaceState"](null, "", shownUrl);
  restoreDrafts();
  const hasMoved = shownAddress !== address();
  [shownAddress, shownAt] = [address(), Date.now()];
  if (hasMoved) return scrollTo(0, 0);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  for (const [id, top] of scrolled) document.getElementById(id)?.scrollTo(0, top);
  if (!cursor) return;
  openLineForm(focused.form.getAttribute("id"));
  const twin = find(cursor[0], FIELD);
  twin?.focus({ preventScroll: true });
  if (Number.isInteger(cursor[1])) twin?.setSelectionRange(cursor[1], cursor[2]);
}

// A line's form is made when it is wanted, for a file may have thousands of lines.
function openLineForm(id) {
  const number = id && $(`[data-opens="${CSS.escape(id)}"]`);
  if (!number || document.getElementById(id)) return;
  const form = $("#line-form").content.firstElementChild.cloneNode(true);
  form.id = id;
  form.elements.file.value = number.dataset.file;
  form.elements.line.value = number.dataset.line;
  number.parentElement.after(form);
}

function scrollToAnchor(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  target?.scrollIntoView({ block: "nearest" });
  const pane = $("#code.pane");
  const line = document.getElementById(target?.dataset.code ?? pane?.dataset.code);
  if (line) pane.scrollTo(0, line.offsetTop - 60);
}

// ---- Talking to the server

async function request(url, options) {
  if (!ahead.hidden) ahead.focus();
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new Error("statgrade review is not answering. Start it again, and open its new link.");
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw Object.assign(new Error(page.body.textContent.trim()), { wasSaved: response.redirected });
  await gesture;
  document.title = page.title;
  return [page.querySelector("#screen"), response.url];
}

async function visit(url, isNewPlace) {
  show(...(await request(url)), isNewPlace);
  if (isNewPlace) scrollToAnchor(new URL(url, location).hash);
  if (drafts.size > editedFields().length) say("What you typed on another screen is kept there, but is not saved yet.", "warn");
}

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  if (form.getAttribute("method") !== "post") return visit(`${action}?${body}`, true);
  if (!body.has("next")) body.set("next", address());
  // A key that was pressed before this answer appeared replaces no other marker's mark on it.
  const isBlind = running.address !== address() && $("[data-by-another]");
  body.set("seen", isBlind ? 0 : Math.min(running.seen, form.dataset.seen ?? Infinity));
  say("Saving…", "soft");
  const sent = editedFields().filter((field) => field.form === form).map((field) => [field, field.value]);
  const page = await request(action, { method: "POST", body }).catch((error) => {
    throw error.wasSaved ? error : new Error(`Not saved. ${error.message}`);
  });
  // Only what has been typed since is still a draft.
  for (const [field, value] of sent) field.defaultValue = value;
  show(...page, false);
}

// Marks, comments on lines and edits to the rubric are saved as soon as the marker turns elsewhere.
async function saveDrafts(exceptForm) {
  const exceptIds = [exceptForm, document.activeElement.form].map((form) => form?.getAttribute("id"));
  const ids = new Set(editedFields().filter((field) => field.form.matches("[data-autosave]")).map((field) => field.form.getAttribute("id")));
  for (const id of ids) {
    if (!exceptIds.includes(id) && document.getElementById(id)) await send(document.getElementById(id));
  }
}

// ---- The queue

// `details` may hold the `text` that the step types, the `control` that it clicks, and whether it
// `moves` to another screen.
function enqueue(action, details = {}) {
  steps.push({ action, address: address(), seen: $("#screen").dataset.seen, ...details });
  if (!busy) runSteps();
}

async function runSteps() {
  busy = true;
  while ((running = steps.shift())) {
    try {
      await running.action();
    } catch (error) {
      // The later keys were meant for a screen that never came.
      const dropped = [running, ...steps.splice(0)];
      const text = dropped.map((step) => step.text).filter(Boolean).join(" ");
      const keys = dropped.length > 1 ? " The keys that you pressed since did nothing." : "";
      say(`${error.message}${keys}${text && ` You typed: ${text}`}`, "bad");
    }
  }
  busy = false;
  if (!ahead.hidden) handOverTyping();
}

// Move what is being typed ahead to its own field, and the cursor with it.
function handOverTyping() {
  const field = document.activeElement;
  if (field === ahead || !field.matches(FIELD)) return ahead.focus();
  const afterCursor = ahead.value.length - ahead.selectionStart;
  if (ahead.value) {
    type(ahead.value);
    field.selectionStart = field.selectionEnd -= afterCursor;
  }
  Object.assign(ahead, { value: "", hidden: true });
}

// ---- What a step does

async function activate(control) {
  const wanted = signature(control);
  if (control.dataset.toggles) {
    const { classList } = document.documentElement;
    classList.toggle(control.dataset.toggles);
    localStorage.hideNames = classList.contains("hide-names");
    return;
  }
  if (control.form?.reportValidity() === false) return;
  if (document.activeElement.form === control.form) document.activeElement.blur();
  await saveDrafts(control.form);
  if (!control.isConnected) control = find(wanted);
  if (!control) throw new Error("The page changed before that could be done. Try again.");
  await (control.form ? send(control.form, control) : visit(control.href, true));
}

function controlFor(key) {
  return $(`[data-key="${CSS.escape(key.length > 1 ? key : key.toLowerCase())}"]`);
}

function pressCommand(key) {
  const control = controlFor(key);
  if (!control?.matches(FIELD)) return control && activate(control);
  control.focus();
  control.setSelectionRange(control.matches("textarea") ? control.value.length : 0, control.value.length);
}

function type(text) {
  const field = document.activeElement;
  if (field === ahead || !field.matches(FIELD)) throw new Error("This screen has no field for that.");
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
}

function pressInField(key, field) {
  if (!field?.form) return;
  if (key === "Backspace") return document.execCommand("delete");
  const fields = [...field.form.querySelectorAll(FIELD)];
  if (key === "Tab") return fields[fields.indexOf(field) + 1]?.focus();
  if (key === "Enter") return activate(field.form.querySelector(".main") ?? field.form.querySelector("button"));
  if (document.activeElement === field) field.blur();
  return saveDrafts();
}

// ---- Events

const moves = (control) => Boolean(control?.matches("a, [name=next], [data-moves]"));
const isMoving = () => [running, ...steps].some((step) => step?.moves);

function onKeyAhead(event) {
  const { key } = event;
  const leaves = key === "Escape" || (key === "Enter" && !event.shiftKey);
  if (!(leaves || key === "Tab" || (key === "Backspace" && !ahead.value))) return;
  event.preventDefault();
  const text = ahead.value;
  Object.assign(ahead, { value: "", hidden: leaves });
  if (leaves) ahead.blur();
  if (text) enqueue(() => type(text), { text });
  enqueue(() => pressInField(key, document.activeElement), { moves: key === "Enter" });
}

function onKeyInField(event) {
  const { key, target } = event;
  if (key !== "Escape" && (key !== "Enter" || event.shiftKey)) return;
  event.preventDefault();
  const wanted = signature(target);
  target.blur();
  enqueue(() => pressInField(key, find(wanted, FIELD)), { moves: key === "Enter" && moves(target.form?.querySelector(".main")) });
}

function onCommandKey(event) {
  const { key, target } = event;
  const isBrowsers = key === "Enter" && target.matches("a, summary, button:focus-visible");
  const opensField = FIELD_KEYS.includes(key.toLowerCase());
  // While the screen is on its way, there is no telling which keys it will have.
  const mayBeCommand = isMoving() && /^(\w|Enter|Arrow(Left|Right))$/.test(key);
  if (isBrowsers || !(controlFor(key) || mayBeCommand)) return;
  event.preventDefault();
  if (event.repeat && (busy || !key.startsWith("Arrow"))) return;
  if (busy && opensField) {
    ahead.hidden = false;
    ahead.focus();
  }
  enqueue(() => pressCommand(key), { moves: moves(controlFor(key)) });
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target === ahead) onKeyAhead(event);
  else if (event.target.matches(FIELD)) onKeyInField(event);
  else onCommandKey(event);
});

addEventListener("click", (event) => {
  const control = event.target.closest("button, a[href]");
  const lineForm = control?.dataset.opens;
  if (lineForm) {
    openLineForm(lineForm);
    document.getElementById(lineForm).elements.comment.focus();
  }
  if (!control || lineForm) return enqueue(() => saveDrafts());
  const isScreen = /^[a-z]+([?#]|$)/.test(control.getAttribute("href"));
  const isModified = event.ctrlKey || event.metaKey || event.shiftKey;
  if (control.matches("a") && (!isScreen || isModified)) return;
  event.preventDefault();
  // A second click must not reach whichever button has taken the first one's place by then. Nor
  // may a click on a screen that is already being left reach the next.
  const wanted = signature(control);
  const isRepeat = event.detail > 1 || [running, ...steps].some((step) => step?.control === wanted);
  if (isRepeat || (isMoving() && control.form)) return;
  control.blur();
  enqueue(() => activate(control.isConnected ? control : find(wanted) ?? control), { control: wanted, moves: moves(control) });
});

addEventListener("submit", (event) => {
  event.preventDefault();
  enqueue(() => send(event.target, event.submitter));
});

addEventListener("popstate", () => {
  const wanted = location.pathname.split("/").pop() + location.search;
  if (wanted !== shownAddress) enqueue(() => visit(wanted, false), { moves: true });
});

addEventListener("beforeunload", (event) => {
  keepDrafts();
  if (busy || drafts.size) event.preventDefault();
});

addEventListener("pagehide", () => fetch("leave", { method: "POST", headers, keepalive: true }));

// Redraw when a notice changes, and a list every few seconds while marks do. A failure is left to be read.
setInterval(async () => {
  const screen = $("#screen");
  const status = await fetch("status", { headers }).then((response) => response.json()).catch(() => null);
  if (!status || busy || screen !== $("#screen") || $("#note .bad")) return;
  const watched = $("[data-live]") && Date.now() - shownAt > 3000 ? "everything" : "notices";
  if (status[watched] !== screen.dataset[watched]) enqueue(() => visit(address(), false));
}, 700);

document.documentElement.classList.toggle("hide-names", localStorage.hideNames === "true");
scrollToAnchor(location.hash);
