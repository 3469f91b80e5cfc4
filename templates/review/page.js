// The server draws every screen. This sends forms without leaving the page, and handles keys.
const $ = (selector) => document.querySelector(selector);
const TEXT = "textarea, input:not([type=checkbox], [type=hidden]), select";
const here = () => $("[data-here]")?.dataset.here ?? location.pathname.split("/").pop() + location.search;
const drafts = () => [...document.querySelectorAll("form[id] :is(textarea, input)")].filter(
  (field) => field.matches(TEXT) && field.value !== field.defaultValue,
);
// Keys pressed while a screen is on its way are meant for that screen.
const waiting = [];
let busy = false;

function say(text, kind) {
  $("#note").replaceChildren(Object.assign(document.createElement("strong"), { textContent: text, className: kind }));
}

async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("statgrade review is not answering. Start it again, and open its new link.");
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.ok) return [page.querySelector("#screen"), response.url];
  throw Object.assign(new Error(page.body.textContent.trim()), { wasSaved: response.redirected });
}

function show(screen, url, sent) {
  const before = here();
  const kept = drafts().filter((field) => field.form !== sent);
  const focused = document.activeElement;
  $("#screen").replaceWith(screen);
  history.replaceState(null, "", $("[data-here]")?.dataset.here ?? url);
  // What was being typed into another form is not lost.
  for (const field of kept) {
    const form = document.getElementById(field.form.getAttribute("id"));
    const twin = form?.elements[field.name];
    if (!twin) continue;
    if (form.hidden) openLine(field.form.elements.file.value, field.form.elements.line.value);
    twin.value = field.value;
    if (field === focused) twin.focus();
  }
  if (before.startsWith("mark?") && here() !== before) scrollTo(0, 0);
}

async function load(url, options, sent) {
  busy = true;
  try {
    show(...(await request(url, options)), sent);
  } catch (error) {
    waiting.length = 0;
    // A tick that was not saved must not stay. Typed text does, to be sent again.
    for (const box of document.querySelectorAll("[type=checkbox]")) box.checked = box.defaultChecked;
    say(sent && !error.wasSaved ? `Not saved. ${error.message}` : error.message, "bad");
  }
  busy = false;
  while (waiting.length && !busy) replay(waiting.shift());
}

function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  if (!body.has("next")) body.set("next", here());
  body.set("seen", $("#screen").dataset.seen);
  say("Saving…", "soft");
  load(button?.getAttribute("formaction") ?? form.getAttribute("action"), { method: "POST", body }, form);
}

function press(key) {
  const target = $(`[data-key="${CSS.escape(key.length > 1 ? key : key.toLowerCase())}"]`);
  if (target?.matches(TEXT)) {
    target.focus();
    target.setSelectionRange(target.matches("textarea") ? target.value.length : 0, target.value.length);
  } else target?.click();
  return Boolean(target);
}

function submitFrom(field) {
  field.form.requestSubmit(field.form.querySelector("button:not([type=button])"));
}

function replay(key) {
  const field = document.activeElement;
  if (!field.matches(TEXT)) press(key);
  else if (key === "Enter") submitFrom(field);
  else if (key === "Tab") field.form.elements[[...field.form.elements].indexOf(field) + 1]?.focus();
  else if (key.length === 1) field.setRangeText(key, field.selectionStart, field.selectionEnd, "end");
}

function openLine(file, line) {
  const form = $("#line");
  const number = $(`[data-file="${CSS.escape(file)}"][data-line="${line}"]`);
  number.parentElement.after(form);
  form.hidden = false;
  form.elements.file.value = file;
  form.elements.line.value = line;
  form.elements.comment.value = form.elements.comment.defaultValue = number.dataset.comment;
  form.elements.comment.focus();
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { key, target } = event;
  if (busy) {
    event.preventDefault();
    if (!event.repeat) waiting.push(key);
  } else if (!target.matches(TEXT)) {
    const isOwn = key === "Enter" && target.matches("a, summary, button:not([type=button])");
    if (!isOwn && press(key)) event.preventDefault();
  } else if (key === "Escape") {
    target.blur();
  } else if (key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    submitFrom(target);
  }
});

addEventListener("submit", (event) => {
  event.preventDefault();
  if (!busy) send(event.target, event.submitter);
});

addEventListener("click", (event) => {
  const control = event.target.closest("button, input, a[data-key]");
  if (!control) return;
  if (busy && !control.matches(TEXT)) {
    event.preventDefault();
    if (control.dataset.key) waiting.push(control.dataset.key);
  } else if (control.matches("a")) {
    event.preventDefault();
    load(control.href);
  } else if (control.name === "item") {
    // A score that was typed would outrank the rubric.
    control.form.elements.score.value = "";
    send(control.form);
  } else if (control.dataset.score) {
    control.form.elements.score.value = control.dataset.score;
    send(control.form);
  } else if (control.dataset.line) {
    openLine(control.dataset.file, control.dataset.line);
  } else if (control.id === "names") {
    localStorage.hideNames = document.documentElement.classList.toggle("hide-names");
  }
});

addEventListener("beforeunload", (event) => {
  if (busy || drafts().length) event.preventDefault();
});

// Redraw when a run ends, or the files fall behind. A message of failure is left to be read.
setInterval(async () => {
  const status = await fetch("status").then((response) => response.json()).catch(() => null);
  if (!status || busy || $("#note .bad")) return;
  if (status.grading !== Boolean($("#grading")) || status.trouble !== $("#screen").dataset.trouble) load(here());
}, 700);

document.documentElement.classList.toggle("hide-names", localStorage.hideNames === "true");
