// Keeps a student's answers in the browser, saves them as a file, and loads them from one. It marks nothing.
"use strict";

const { title, paper, seal, student, mostBytes } = document.body.dataset;
const storageKey = `workbook-form-${seal}`;
const parts = [...document.querySelectorAll("[data-part]")];
const byId = (id) => document.getElementById(id);
const wording = (key) => byId(`say-${key}`).textContent;
const controlsOf = (part) => [...part.querySelectorAll("input, textarea")];
const isText = (value) => typeof value === "string";
const isFilled = (value) => isText(value) && value.trim() !== "";

// An answer is text. A grid's is rows of text.
function answerOf(part) {
  const controls = controlsOf(part);
  const grid = part.querySelector(".cells");
  if (part.querySelector(".options")) {
    return controls.filter((box) => box.checked).map((box) => box.value).join(", ");
  }
  const cells = controls.map((control) => control.value);
  if (!grid) return cells[0];
  const rows = [];
  while (cells.length) rows.push(cells.splice(0, Number(grid.dataset.columns)));
  return rows;
}

function setAnswer(part, answer) {
  const texts = [answer].flat(2).map((text) => (isText(text) ? text : ""));
  controlsOf(part).forEach((control, place) => {
    if (control.type === "radio") control.checked = texts[0] === control.value;
    else if (control.type === "checkbox") control.checked = texts.join().split(/, */).includes(control.value);
    else control.value = texts[place] ?? "";
  });
}

function work() {
  return {
    "workbook-answers": 1,
    title,
    paper,
    seal,
    student: student || byId("student").value,
    id: student ? "" : byId("student-id").value,
    saved: new Date().toISOString(),
    answers: Object.fromEntries(parts.map((part) => [part.dataset.part, answerOf(part)])),
  };
}

function show(kept) {
  for (const part of parts) setAnswer(part, kept?.answers?.[part.dataset.part]);
  if (student) return;
  byId("student").value = isText(kept?.student) ? kept.student : "";
  byId("student-id").value = isText(kept?.id) ? kept.id : "";
}

// A browser may refuse storage, as in a course page's preview frame.
function withStorage(action) {
  try {
    action();
  } catch {
    byId("unkept").hidden = false;
  }
}

const keep = () => withStorage(() => localStorage.setItem(storageKey, JSON.stringify(work())));
const restore = () => withStorage(() => show(JSON.parse(localStorage.getItem(storageKey))));

function sentence(key, ...after) {
  const line = document.createElement("p");
  line.append(wording(key), ...after);
  return line;
}

const report = (...lines) => byId("status").replaceChildren(...lines);

function linkTo(control, text) {
  const link = Object.assign(document.createElement("a"), { href: "#", textContent: text });
  link.addEventListener("click", (event) => {
    event.preventDefault();
    control.focus();
  });
  return link;
}

function gaps() {
  const unnamed = student ? [] : [byId("student"), byId("student-id")].filter((box) => !isFilled(box.value));
  const found = { blank: unnamed.map((box) => linkTo(box, box.labels[0].textContent)), unfinished: [] };
  for (const part of parts) {
    const texts = [answerOf(part)].flat(2);
    const empty = texts.findIndex((text) => !isFilled(text));
    if (empty < 0) continue;
    found[texts.some(isFilled) ? "unfinished" : "blank"].push(linkTo(controlsOf(part)[empty], part.dataset.part));
  }
  const lines = Object.entries(found).filter(([, links]) => links.length);
  return lines.map(([key, links]) => sentence(key, ...links.flatMap((link) => [link, " "])));
}

let hasSaved = false;

function save() {
  const file = new Blob([JSON.stringify(work(), null, 1)], { type: "application/json" });
  if (file.size > Number(mostBytes)) return report(sentence("too-large"));
  const name = `${title.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40)}-${paper}-answers.json`.replace(/^-+/, "");
  const lines = gaps();
  report(...(lines.length ? lines : [sentence("complete")]), sentence("saved", " ", name));
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
  hasSaved = true;
}

async function load(file) {
  const kept = file.size > Number(mostBytes) ? null : await file.text().then(JSON.parse).catch(() => null);
  if (kept?.["workbook-answers"] !== 1 || !kept.answers) return report(sentence("foreign"));
  if (kept.seal !== seal) return report(sentence("other-paper"));
  const wouldLose = Object.entries(work().answers).some(
    ([label, answer]) => [answer].flat(2).some(isFilled) && JSON.stringify(answer) !== JSON.stringify(kept.answers[label]),
  );
  if (wouldLose && !confirm(wording("replace"))) return;
  show(kept);
  keep();
  report(sentence("loaded"));
}

document.addEventListener("input", (event) => {
  if (event.target.type === "file") return;
  keep();
  if (hasSaved) report(sentence("changed"));
  hasSaved = false;
});
// Another tab with this paper would otherwise write its older answers over these.
addEventListener("storage", (event) => event.key === storageKey && restore());
byId("save").addEventListener("click", save);
byId("load").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await load(target.files[0]);
  target.value = "";
});
byId("clear").addEventListener("click", () => {
  if (!confirm(wording("really-clear"))) return;
  show(null);
  keep();
  report(sentence("cleared"));
});
restore();
