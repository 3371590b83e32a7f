// Saving marks at once and in order, and not leaving a page before they are safe.
import { getPage, refresh, tell } from "./talk.js";

let queue, renewal;
let waiting = 0;

export function enableMarks() {
  rest();
  for (const form of document.querySelectorAll("[data-saves]")) {
    const comment = form.elements.comment;
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      // At once, so that the next key already finds the field for the reason.
      if (form.matches(".finding")) showSetAside(form, event.submitter.value === "yes");
      save(form, event.submitter);
    });
    comment.addEventListener("input", () => showSaved(form, false));
    comment.addEventListener("blur", () => isEdited(comment) && save(form));
  }
  for (const moment of document.querySelectorAll(".moment")) {
    // On a click and not before it, or the buttons would move from under the pointer.
    moment.addEventListener("click", () => choose(moment));
    moment.addEventListener("keyup", (event) => event.key === "Tab" && choose(moment));
  }
  document.getElementById("history").addEventListener("toggle", renew);
  addEventListener("click", leaveOnceSaved);
  addEventListener("beforeunload", (event) => {
    if (waiting || [...document.querySelectorAll("textarea")].some(isEdited)) event.preventDefault();
  });
}

export function choose(moment) {
  if (!moment) return false;
  document.querySelector(".is-chosen")?.classList.remove("is-chosen");
  moment.classList.add("is-chosen");
  if (!moment.contains(document.activeElement)) rest();
  moment.scrollIntoView({ block: "nearest" });
  return true;
}

// Between marks the focus is on the hand-in, so that the arrow keys scroll it.
export function rest() {
  document.querySelector(".handed-in")?.focus({ preventScroll: true });
}

function isEdited(comment) {
  return comment.value !== comment.defaultValue;
}

function save(form, button) {
  // A refusal holds the page back once. After that, the teacher has seen it.
  if (!waiting) queue = Promise.resolve(true);
  waiting += 1;
  showSaved(form, false);
  // The form is read when its turn comes, so that it carries the mark made just before.
  queue = queue.then(async (wereSaved) => {
    const isSaved = await post(form, button);
    waiting -= 1;
    return wereSaved && isSaved;
  });
}

async function post(form, button) {
  const comment = form.elements.comment;
  if (!button && !isEdited(comment)) return true;
  const body = new URLSearchParams(new FormData(form, button));
  const sent = comment.value;
  try {
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
    const answer = await response.json();
    tell(form, answer.message);
    if (!response.ok) return refused(form);
    form.elements["seen-mark"].value = answer.mark;
    comment.defaultValue = sent;
    if (form.matches(".moment")) showMark(form, answer);
    else renew();
    return true;
  } catch {
    tell(form, document.body.dataset.offline);
    return refused(form);
  }
}

function refused(form) {
  if (form.matches(".finding")) showSetAside(form, form.elements["seen-mark"].value !== "0");
  form.querySelector("[role=alert]").scrollIntoView({ block: "nearest" });
  return false;
}

function showMark(form, { status, summary }) {
  Object.assign(form.querySelector(".state"), { className: `state ${status}`, textContent: summary });
  for (const button of form.querySelectorAll("[aria-pressed]")) {
    button.setAttribute("aria-pressed", button.value === status);
  }
  form.querySelector(".due").hidden = status !== "waiting";
  showSaved(form, !isEdited(form.elements.comment));
  if (document.getElementById("history").open) renew();
}

function showSetAside(form, isAside) {
  form.classList.toggle("is-aside", isAside);
  form.focus();
}

function showSaved(form, isSaved) {
  const sign = form.querySelector(".saved");
  if (sign) sign.textContent = isSaved ? sign.dataset.saved : "";
}

// The verdict and the evidence follow from what is set aside. The forms are left as they are.
function renew() {
  const mine = (renewal = getPage(document.querySelector(".panes").dataset.here));
  mine.then((page) => mine === renewal && refresh(page), () => {});
}

async function leaveOnceSaved(event) {
  const link = event.target.closest("a[href]");
  if (!link || !waiting || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (await queue) link.click();
}
