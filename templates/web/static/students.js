// The self-check. The server keeps nothing, so each step sends the files anew.
import { MEGABYTE, afresh, enableDrops, filesOf, formData, hasFiles, setFiles } from "./drop.js";
import { getPage, parse, send, tell } from "./talk.js";
import { sizeOf, succeed, tooLarge, without } from "./tries.js";

const NAMES_SHOWN = 4;
const underWay = new Map();
// For each place to drop: what its latest drop replaced, and what could not be taken.
const latest = new Map();
const byId = (id) => document.getElementById(id);
let form;

start();

function start() {
  form = byId("upload");
  enableDrops(arrange);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act(event.submitter ?? byId("check"));
  });
  form.addEventListener("chosen", (event) => chosen(event.target));
  byId("checking").addEventListener("change", () => checkAgain());
  // Enter in a field means the button of that step.
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input:not([type=file])")) return;
    event.preventDefault();
    event.target.closest(".step").querySelector("button[id]").click();
  });
  for (const link of document.querySelectorAll(".languages a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      translate(link.href).catch((error) => warn(byId("checking"), error.message));
    });
  }
}

function arrange(input, fresh) {
  const old = filesOf(input);
  const all = input.name === "files" ? succeed(old, fresh) : fresh;
  const [kept, refusal] = fitting(input, all, fresh);
  latest.set(input, { replaced: without(old, all), refusal });
  return kept;
}

// Those of `all` that may be sent, and what to say about the rest. What is refused is never
// kept, so it cannot stand in the way of the next file.
function fitting(input, all, fresh) {
  const beside = input.name === "theirs" ? filesOf(form.elements.files) : [];
  if (all.length + beside.length > form.dataset.files) {
    const tops = new Map(fresh.map(([name]) => [name.split("/")[0]]));
    return [all.filter(([, file]) => !fresh.some(([, one]) => one === file)), say("TooMany", [...tops])];
  }
  const large = tooLarge(all, form.dataset.megabytes * MEGABYTE - sizeOf(beside));
  return [without(all, large), large.length ? say("TooLarge", large) : ""];
}

function chosen(input) {
  const step = input.closest(".step");
  const { replaced = [], refusal = "" } = latest.get(input) ?? {};
  latest.delete(input);
  const line = step.querySelector(".replaced");
  line.hidden = !replaced.length;
  line.firstElementChild.textContent = say("Replaced", replaced);
  line.querySelector(".keep").onclick = () => {
    const [kept, refusal] = fitting(input, [...replaced, ...filesOf(input)], replaced);
    latest.set(input, { refusal });
    setFiles(input, kept);
    chosen(input);
  };
  if (input.name === "files") return checkAgain(refusal, true);
  forget(step);
  warn(step, refusal);
}

// What was said or made before the files or the fields changed is no longer true.
function checkAgain(refusal = "", isNewTry = false) {
  document.querySelectorAll(".step").forEach(forget);
  warn(byId("checking"), refusal);
  if (hasFiles(form.elements.files)) act(byId("check"), { refusal, isAsked: isNewTry });
  else byId("outcome").replaceChildren();
}

function forget(step) {
  underWay.get(step)?.abort();
  step.querySelector("progress").hidden = true;
  step.querySelector(".made")?.replaceChildren();
  tell(step);
}

async function act(button, { refusal = "", isAsked = true } = {}) {
  const step = button.closest(".step");
  const isCheck = button.id === "check";
  const bar = step.querySelector("progress");
  const mine = new AbortController();
  forget(step);
  tell(step, refusal);
  underWay.set(step, mine);
  bar.hidden = false;
  if (isCheck) byId("outcome").classList.add("is-stale");
  try {
    const inputs = [...new Set([form.elements.files, ...step.querySelectorAll(".drop input")])];
    const lost = await lostOf(inputs, mine.signal);
    if (lost.length) {
      refusal = `${refusal} ${say("Changed", lost)}`.trim();
      if (!isCheck) checkAgain();
      if (!isCheck || !hasFiles(form.elements.files)) return fail(step, refusal);
      warn(step, refusal);
    }
    const data = formData(form, (field) => inputs.includes(form.elements[field]));
    const address = isCheck ? form.action : `${button.formAction}&with-message`;
    const page = parse(await (await send(address, data, bar, mine.signal)).text());
    mine.signal.throwIfAborted();
    if (isCheck) show(partOf(page, "outcome"), isAsked && !refusal);
    else save(partOf(page, "made"), step.querySelector(".made"));
  } catch (error) {
    if (!mine.signal.aborted) fail(step, `${refusal} ${error.message}`.trim());
  } finally {
    if (underWay.get(step) === mine) bar.hidden = true;
  }
}

// Takes up the files that have been saved anew, and gives those that can no longer be read.
async function lostOf(inputs, signal) {
  const lost = [];
  for (const input of inputs) {
    const before = filesOf(input);
    const now = await Promise.all(before.map(async ([name, file]) => [name, await afresh(file)]));
    signal.throwIfAborted();
    lost.push(...now.filter(([, file]) => !file));
    if (now.some(([, file], at) => file !== before[at][1])) setFiles(input, now.filter(([, file]) => file));
  }
  return lost;
}

function fail(step, message) {
  // An earlier verdict must not pass for this one's.
  if (step.id === "checking") byId("outcome").replaceChildren();
  warn(step, message);
}

function warn(step, message) {
  tell(step, message);
  if (message) step.querySelector("[role=alert]").scrollIntoView({ block: "nearest" });
}

function say(key, entries) {
  const names = entries.slice(0, NAMES_SHOWN).map(([name]) => name).join(", ");
  const rest = entries.length - NAMES_SHOWN;
  const listed = rest > 0 ? `${names} ${form.dataset.sayMore.replace("COUNT", rest)}` : names;
  return form.dataset[`say${key}`].replace("FILES", () => listed);
}

function partOf(page, id) {
  const part = page.getElementById(id);
  // A proxy's log-in page, for one, has none.
  if (!part) throw new Error(document.body.dataset.offline);
  return part;
}

function show(newer, isAsked) {
  const outcome = byId("outcome");
  outcome.replaceChildren(...newer.childNodes);
  outcome.classList.remove("is-stale");
  if (!isAsked) return;
  // Only as far as its first lines, so that the list of files stays in sight.
  outcome.querySelector(".summary").scrollIntoView({ block: "nearest" });
  if (!document.activeElement.matches("input:not([type=file]), select")) outcome.firstElementChild.focus({ preventScroll: true });
}

function save(newer, place) {
  const link = newer.querySelector("a[download]");
  const bytes = Uint8Array.from(atob(link.dataset.zip), (letter) => letter.charCodeAt(0));
  delete link.dataset.zip;
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/zip" }));
  place.replaceChildren(...newer.childNodes);
  place.scrollIntoView({ block: "nearest" });
  link.click();
}

// The same page in another language, with the files and the fields as they are.
async function translate(address) {
  const page = await getPage(address);
  partOf(page, "upload");
  const fields = [...form.querySelectorAll("input, select")].map((field) => [
    field.name,
    field.type === "file" ? filesOf(field) : field.value,
  ]);
  document.querySelectorAll(".step").forEach(forget);
  document.body.replaceWith(page.body);
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  history.replaceState(null, "", address);
  start();
  for (const [name, value] of fields) {
    if (Array.isArray(value)) setFiles(form.elements[name], value);
    else form.elements[name].value = value;
  }
  document.querySelector(".languages a").focus();
  checkAgain();
}
