// Reads a number and compares it with ranges that the build worked out. No mathematics is done here.
"use strict";
const all = (root, selector) => [...root.querySelectorAll(selector)];
const say = (key, count, total) => document.body.dataset[key].replace("{count}", count).replace("{total}", total);
const forms = all(document, "form");
const NUMBER = String.raw`([+-]? ?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)`;
const FRACTION = new RegExp(`^${NUMBER}(?: ?/ ?${NUMBER})?$`, "i");

// Gives null for a blank and NaN for what is no number. Chosen options count as the bits of one number.
function valueOf(gap) {
  const inputs = all(gap, "input");
  if (inputs[0].type !== "text") return inputs.reduce((bits, box, place) => bits + box.checked * 2 ** place, 0) || null;
  // NFKC alone would turn 2² into 22, and 1½ into 11/2.
  const text = inputs[0].value.replace(/[！-～]/g, (sign) => sign.normalize("NFKC"))
    .replace(/[−–]/g, "-").replace("。", ".").replace(/\s+/g, " ").trim();
  if (!text) return null;
  const [, top = "?", bottom = "1"] = FRACTION.exec(text) ?? [];
  const value = top.replace(" ", "") / bottom.replace(" ", "");
  return Number.isFinite(value) ? value : NaN;
}

const admits = (ranges, value) => ranges.some(([least, most]) => least <= value && value <= most);

// Gives, for each of a part's gaps, whether it is right, or null if it is blank.
function verdictsOf(field, listed = field.dataset.right) {
  if (!listed) return [field.querySelector(".own input").checked || null];
  const ranges = JSON.parse(listed);
  return all(field, ".gap").map(valueOf).map((value, place) => (value === null ? null : admits(ranges[place], value)));
}

const isRight = (field) => verdictsOf(field).every(Boolean);

function unmark(field) {
  for (const input of all(field, "[aria-invalid]")) input.removeAttribute("aria-invalid");
  field.querySelector(".said").replaceChildren();
}

function mark(field) {
  const gaps = all(field, ".gap"), verdicts = verdictsOf(field), said = field.querySelector(".said");
  unmark(field);
  if (verdicts.every((verdict) => verdict === null)) return;
  gaps.forEach((gap, place) => {
    if (verdicts[place] !== null) for (const input of all(gap, "input")) input.setAttribute("aria-invalid", !verdicts[place]);
  });
  field.classList.toggle("is-right", !verdicts.includes(false));
  if (gaps.map(valueOf).some(Number.isNaN)) return said.append(say("unreadable"));
  if (!verdicts.includes(false)) return said.append(say(verdicts.includes(null) ? "blank" : "right"));
  said.append(say(verdicts.includes(true) ? "someRight" : "wrong"), " ");
  const known = all(field, "template").find((note) => !verdictsOf(field, note.dataset.for).includes(false));
  if (known) said.append(known.content.cloneNode(true));
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (sign) => sign.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

// A browser may refuse storage, and the page then works without it.
function stored(use) {
  try { return use(localStorage); } catch { return null; }
}

const keyOf = (form) => `workbook-practice ${form.dataset.identity}`;

async function start(form) {
  const body = form.querySelector(".variant"), status = form.querySelector(".status");
  const variants = [body.innerHTML, ...form.dataset.others.split(" ").slice(0, -1)], texts = [variants[0]];
  const textOf = (index) => (texts[index] ??= unpack(variants[index]));
  const fresh = () => ({ typed: [], opened: 0, checked: false });
  const load = () => stored((storage) => JSON.parse(storage.getItem(keyOf(form))));
  const state = { index: 0, solved: [], ...fresh(), ...load() };
  const fields = () => all(body, ".field"), inputs = () => all(body, "input, textarea");
  const held = (input) => (input.matches("[type=text], textarea") ? "value" : "checked");
  const steps = () => all(body, ".step, .by-rows .row + .row");

  function save() {
    // Another tab may have solved some meanwhile.
    state.solved = [...new Set([...state.solved, ...(load()?.solved ?? [])])];
    state.typed = inputs().map((input) => input[held(input)]);
    stored((storage) => storage.setItem(keyOf(form), JSON.stringify(state)));
    showProgress();
  }

  function showProgress() {
    const count = state.solved.length;
    form.classList.toggle("is-solved", count > 0);
    form.querySelector(".solved").textContent = count ? say("solved", count, variants.length) : "";
    document.getElementById("progress").textContent = say("solvedInAll", all(document, ".is-solved").length, forms.length);
  }

  function open(count) {
    const found = steps();
    state.opened = Math.min(count, found.length);
    found.forEach((step, place) => { step.hidden = place >= count; });
    for (const own of all(body, ".own")) own.hidden = count < found.length;
    for (const step of all(body, ".latest")) step.classList.remove("latest");
  }

  function check() {
    const marked = all(body, "[data-right]"), right = fields().filter(isRight).length;
    const waits = fields().some((field) => !marked.includes(field) && !isRight(field));
    marked.forEach(mark);
    state.checked = true;
    if (right === fields().length) {
      state.solved.push(state.index);
      return say("allRight");
    }
    if (waits && marked.every(isRight)) return say("compare");
    if (!body.querySelector("[aria-invalid]")) return say("nothing");
    return say("countRight", right, fields().length);
  }

  async function show() {
    if (state.index || body.dataset.used) body.innerHTML = await textOf(state.index);
    body.dataset.used = true;
    inputs().forEach((input, place) => { if (state.typed[place]) input[held(input)] = state.typed[place]; });
    open(state.opened);
    if (state.checked) all(body, "[data-right]").forEach(mark);
    showProgress();
    textOf((state.index + 1) % variants.length);
    for (const link of all(body, '[src^="data:,"], [href^="data:,"]')) {
      const name = link.src ? "src" : "href";
      unpack(document.getElementById(link[name]).dataset.packed).then((address) => { link[name] = address; });
    }
  }

  const actions = {
    check() {
      const summary = check(), unseen = document.createElement("span");
      // A screen reader's user hears what the others see under the fields.
      unseen.className = "unseen";
      unseen.textContent = all(body, ".field:not(.is-right) .said").map((said) => said.textContent && ` ${said.id.slice(5)}: ${said.textContent}`).join("");
      status.replaceChildren(summary, unseen);
    },
    hint() {
      // The working for the parts that are already right is no hint, so it opens all at once.
      const found = steps(), first = all(body, ".step")[fields().find((field) => !isRight(field))?.dataset.start ?? 0];
      const next = Math.max(state.opened, found.indexOf(first));
      if (next >= found.length - 1) return status.append(say(found.length > 1 ? "lastStep" : "noHint"));
      open(next + 1);
      const step = found[next].closest(".step");
      step.classList.add("latest");
      step.scrollIntoView({ block: "nearest" });
    },
    solution() {
      const step = (steps()[state.opened] ?? steps().at(-1)).closest(".step");
      open(Infinity);
      step.tabIndex = -1;
      step.focus();
    },
    async another() {
      Object.assign(state, fresh(), { index: (state.index + 1) % variants.length });
      await show();
      body.querySelector(".heading").focus();
      if (variants.length === 1) status.append(say("same"));
    },
  };

  async function act(name) {
    status.replaceChildren();
    await actions[name]();
    save();
  }

  form.onsubmit = (event) => { event.preventDefault(); act("check"); };
  for (const button of all(form, "button[type=button]")) button.onclick = () => act(button.name);
  form.oninput = ({ target }) => {
    if (target.closest(".own")) return act("check");
    unmark(target.closest(".field"));
    status.replaceChildren();
    state.checked = false;
    save();
  };
  await show();
}

document.getElementById("forget").onclick = () => {
  if (!confirm(say("forgetAll"))) return;
  for (const form of forms) stored((storage) => storage.removeItem(keyOf(form)));
  location.reload();
};
forms.forEach(start);
