// The desk's pages. Marks can be made without this too, only more slowly.
import { enableDrops, formData } from "./drop.js";
import { enableKeys } from "./keys.js";
import { enableMarks } from "./marks.js";
import { enableRubric } from "./rubric.js";
import { getPage, parse, refresh, send, tell } from "./talk.js";

const POLL_MS = 400;
const TYPING_MS = 150;

document.body.classList.add("is-scripted");
enableKeys();
if (document.getElementById("filters")) enableFilters(document.getElementById("filters"));
if (document.querySelector(".panes")) {
  enableMarks();
  enableRubric();
  loadHandIn();
}
if (document.getElementById("task")) enableTasks();
// Going back must not show marks or downloads from before.
addEventListener("pageshow", (event) => event.persisted && location.reload());

function enableFilters(form) {
  let timer, latest;
  async function filter() {
    const chosen = [...new FormData(form)].filter(([, value]) => value);
    const address = (latest = `./?${new URLSearchParams(chosen)}`);
    const page = await getPage(address).catch(() => location.assign(address));
    if (!page || address !== latest) return;
    history.replaceState(null, "", address);
    refresh(page);
  }
  form.elements.search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(filter, TYPING_MS);
  });
  form.addEventListener("change", (event) => event.target.matches("select") && filter());
  form.elements.search.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    clearTimeout(timer);
    await filter();
    document.querySelector("[data-step]")?.focus();
  });
}

async function loadHandIn() {
  const link = document.querySelector("#contents .loading");
  try {
    if (link) link.replaceWith(...(await getPage(link.href)).getElementById("contents").childNodes);
  } catch (error) {
    link.textContent = error.message;
  }
  // The server remembers it, so the next group's report is there at once.
  const ahead = document.querySelector("[data-ahead]");
  if (ahead) fetch(ahead.dataset.ahead, { method: "HEAD" }).catch(() => {});
}

function enableTasks() {
  enableDrops();
  follow(document, false);
  for (const form of document.querySelectorAll("[data-task]")) {
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const bar = form.querySelector("progress");
      tell(form);
      // The last task's outcome must not pass for this one's.
      if (!document.getElementById("stop")) document.getElementById("task").replaceChildren();
      event.submitter.disabled = true;
      if (bar) bar.hidden = false;
      try {
        const page = parse(await (await send(form.action, formData(form), bar)).text());
        // Neither the files nor the choices of one collection may slip into the next.
        if ("afresh" in form.dataset) return location.replace(location.href.split("#")[0]);
        follow(page, true);
        scrollTo(0, 0);
      } catch (error) {
        tell(form, error.message);
      }
      event.submitter.disabled = false;
      if (bar) bar.hidden = true;
    });
  }
}

// Show a task until it ends. What it makes is downloaded, if it was started on this page.
async function follow(page, isOurs) {
  const task = document.getElementById("task");
  for (;;) {
    const newer = page.getElementById("task");
    const isRunning = newer.hasAttribute("data-running");
    if (newer.innerHTML !== task.innerHTML) show(task, newer, isRunning);
    refresh(page);
    if (!isRunning) break;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    page = await getPage(location.href).catch(() => location.reload());
    if (!page) return;
  }
  if (isOurs) document.getElementById("made")?.click();
}

// The button that stops it stays in place, so that it can be reached and pressed.
function show(task, newer, isRunning) {
  const label = task.querySelector("label");
  if (isRunning && label) label.replaceWith(newer.querySelector("label"));
  else task.replaceChildren(...newer.childNodes);
}
