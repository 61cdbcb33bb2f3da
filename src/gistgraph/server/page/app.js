// The page's two views. Whatever a user or the server wrote goes in as text, never as markup.

const $ = (selector, within = document) => within.querySelector(selector);
const PAUSE = 200; // Milliseconds without typing before a request is sent.
const MOST_SENTENCES = 50;
let file = null; // It is sent whole each time, which keeps its headings, pages and times.

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

async function post(path, body) {
  const token = $("#token").value.trim();
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  if (!(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body, (_, value) => value.toWellFormed?.() ?? value);
  }
  const response = await fetch(path, { method: "POST", headers, body }).catch(() => {
    throw new Error("the request did not arrive; check the server, and choose any file again");
  });
  const refused = response.status === 401;
  if (refused && $("#sign-in").hidden) {
    $("#sign-in").hidden = false;
    $("#token").focus();
  }
  $("#sign-in").hidden = !refused;
  if (refused && !token) throw new Error("this server needs its token; enter it above");
  const reply = await response.json().catch(() => ({ error: `status ${response.status}` }));
  if (reply.error) throw new Error(reply.error);
  return reply;
}

function report(section, message, failed = false) {
  const status = $(".status", section);
  status.textContent = failed ? `Not done: ${message}.` : message;
  status.classList.toggle("failed", failed);
  $(".result", section).hidden = failed || !message;
}

// Keeps a view up to date with its inputs, with one request in flight at most.
function follow(section, ask, show) {
  let timer, busy, stale;
  async function update() {
    stale = true;
    if (busy) return;
    $(".result", section).ariaBusy = busy = true;
    const slow = setTimeout(() => ($(".status", section).textContent = "Working…"), 500);
    let reply;
    while (stale) {
      stale = false;
      reply = await ask().catch((error) => error);
    }
    clearTimeout(slow);
    $(".result", section).ariaBusy = busy = false;
    if (reply instanceof Error) report(section, reply.message, true);
    else report(section, reply ? show(reply) : "");
  }
  section.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE);
  });
  return update;
}

async function askSummary() {
  const options = { candidates: true, query: $("#query").value };
  if ($("#length").valueAsNumber) options.sentences = $("#length").valueAsNumber;
  if ($("#abstractive").checked) options.abstractive = true;
  const text = $("#text").value;
  if (!file) return text.trim() && post("v1/summarize", { text, ...options });
  const form = new FormData();
  for (const [name, value] of Object.entries({ file, ...options })) form.append(name, value);
  return post("v1/summarize", form);
}

function showSummary({ text, sentences, candidates }) {
  // Offsets count code points, where a JavaScript string counts UTF-16 units.
  const points = Array.from(text);
  const chosen = new Set(sentences.map(({ start }) => start));
  const best = candidates.reduce((most, { score }) => Math.max(most, score), 0);
  const body = new DocumentFragment();
  let position = 0;
  for (const { text, start, end, score } of candidates) {
    const span = make("span", { title: `score ${score.toFixed(2)}` }, text);
    span.style.setProperty("--shade", best && score / best);
    if (chosen.has(start)) Object.assign(span, { className: "chosen", id: `at-${start}` });
    body.append(points.slice(position, start).join(""), span);
    position = end;
  }
  $(".document").replaceChildren(body, points.slice(position).join(""));
  $(".summary").replaceChildren(...sentences.map(summaryItem));
  $("#length").max = Math.max(1, $("#length").value, Math.min(candidates.length, MOST_SENTENCES));
  return `${sentences.length} of ${counted(candidates.length, "sentence")}`;
}

function summaryItem({ text, start, page, time }) {
  const item = make("li", { dir: "auto" }, make("a", { href: `#at-${start}` }, text));
  if (page !== undefined) item.append(" ", make("small", {}, `page ${page}`));
  if (time !== undefined) {
    item.append(" ", make("small", {}, new Date(time * 1000).toISOString().slice(11, 19)));
  }
  return item;
}

async function askMethods() {
  const body = { source: $("#source").value, language: $("#language").value };
  return body.source.trim() && Promise.all([post("v1/names", body), post("v1/docs", body)]);
}

function showMethods([names, docs]) {
  const key = ({ line, name }) => `${line} ${name}`;
  const comments = new Map(docs.methods.map((method) => [key(method), method]));
  const scored = (what, score) => make("span", {}, what, " ", make("small", {}, score.toFixed(2)));
  const cards = names.methods.map((method) => {
    const comment = comments.get(key(method));
    const suggestions = method.suggestions.map((s) => scored(make("code", {}, s.name), s.score));
    const line = make("small", {}, `line ${method.line}`);
    const rows = [
      make("dt", { className: "note" }, "Names"),
      make("dd", { className: "names" }, ...suggestions),
      make("dt", { className: "note" }, "Doc"),
      make("dd", { className: "doc" }, comment ? scored(comment.doc, comment.score) : "Has one."),
    ];
    const heading = make("h2", {}, make("code", {}, method.name), " ", line);
    return make("div", { className: "method" }, heading, make("dl", {}, ...rows));
  });
  $("#code .result").replaceChildren(...cards);
  return cards.length ? counted(cards.length, "method") : "No method with a body was found.";
}

const updates = {
  prose: follow($("#prose"), askSummary, showSummary),
  code: follow($("#code"), askMethods, showMethods),
};
const view = () => $("[name=view]:checked").value;

function switchTo(name) {
  $(`[name=view][value=${name}]`).checked = true;
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== name;
}

function hold(chosen) {
  file = chosen;
  $("#file-name").textContent = file?.name ?? "";
  $("#remove").hidden = !file;
  $("#text").hidden = Boolean(file); // What was typed there comes back when the file is removed.
  updates.prose();
}

async function readSource(chosen) {
  const bytes = new Uint8Array(await chosen.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("latin1").decode(bytes);
  }
}

// A file's name says which view it belongs in.
async function open(chosen) {
  const suffix = chosen.name.split(".").pop().toLowerCase();
  const isCode = [...$("#language").options].some(({ value }) => value === suffix);
  switchTo(isCode ? "code" : "prose");
  if (!isCode) return hold(chosen);
  $("#language").value = suffix;
  $("#source").value = await readSource(chosen);
  updates.code();
}

$(".views").addEventListener("change", () => switchTo(view()));
$("#length").addEventListener("input", ({ target }) => {
  const length = target.valueAsNumber ? counted(target.valueAsNumber, "sentence") : "automatic";
  $("#length-shown").textContent = target.ariaValueText = length;
});
for (const button of document.querySelectorAll(".choose")) {
  button.addEventListener("click", () => $("#file").click());
}
$("#file").addEventListener("change", ({ target }) => {
  if (target.files.length) open(target.files[0]);
  target.value = ""; // So that the same file can be chosen again.
});
$("#remove").addEventListener("click", () => {
  hold(null);
  $("#text").focus();
});
$("#sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  $(`#${view()} .choose`).focus();
  for (const update of Object.values(updates)) update();
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") open(event.dataTransfer.files[0]);
  });
}
// A browser may restore what was typed before a reload.
for (const update of Object.values(updates)) update();
