// The self-check. The server keeps nothing, so each step sends the files anew.
import { enableDrops, formData, hasFiles } from "./drop.js";
import { parse, send, tell } from "./talk.js";

const form = document.getElementById("upload");
const outcome = document.getElementById("outcome");
const check = document.getElementById("check");
const underWay = new Map();

enableDrops();
form.addEventListener("submit", (event) => {
  event.preventDefault();
  act(event.submitter ?? check);
});
for (const kind of ["chosen", "change"]) {
  document.getElementById("checking").addEventListener(kind, () => {
    if (hasFiles(form.elements.files)) return act(check, false);
    underWay.get(check)?.abort();
    outcome.replaceChildren();
  });
}
// Enter in a field means the button of that step.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input:not([type=file])")) return;
  event.preventDefault();
  event.target.closest(".step").querySelector("button[id]").click();
});

async function act(button, takesFocus = true) {
  const step = button.closest(".step");
  const bar = step.querySelector("progress");
  const mine = new AbortController();
  underWay.get(button)?.abort();
  underWay.set(button, mine);
  tell(step);
  bar.hidden = false;
  if (button === check) outcome.classList.add("is-stale");
  try {
    const data = formData(form, (field) => field === "files" || step.contains(form.elements[field]));
    const answer = await send(button.getAttribute("formaction") ?? form.action, data, bar, mine.signal);
    if (button === check) show(await answer.text(), takesFocus);
    else save(answer, button.dataset.savesAs);
  } catch (error) {
    if (mine.signal.aborted) return;
    // An earlier verdict must not pass for this one's.
    if (button === check) outcome.replaceChildren();
    tell(step, error.message);
  } finally {
    if (underWay.get(button) === mine) bar.hidden = true;
  }
}

function show(html, takesFocus) {
  const newer = parse(html).getElementById("outcome");
  // A proxy's log-in page, for one, has none.
  if (!newer) throw new Error(document.body.dataset.offline);
  outcome.replaceChildren(...newer.childNodes);
  outcome.classList.remove("is-stale");
  outcome.firstElementChild.scrollIntoView({ block: "nearest" });
  if (takesFocus || document.activeElement.type === "file") outcome.firstElementChild.focus();
}

function save(blob, name) {
  if (blob.type === "text/html") throw new Error(document.body.dataset.offline);
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
