// Saving marks at once and in order, and not leaving a page before they are safe.
import { draftOf, forgetDraft, keepDraft } from "./drafts.js";
import { getPage, postForm, refresh, tell } from "./talk.js";

let queue, renewal;
let waiting = 0;
// For each refused form: the decision to make again if the teacher stands by it, and the mark in its way.
const refusals = new Map();

export function enableMarks() {
  rest();
  for (const form of document.querySelectorAll("[data-saves]")) {
    const comment = form.elements.comment;
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      // At once, so that the next key is already typed into the reason, and marks nothing.
      if (form.matches(".finding")) {
        const isAside = event.submitter.value === "yes";
        form.classList.toggle("is-aside", isAside);
        (isAside ? comment : form).focus();
      }
      save(form, event.submitter);
    });
    comment.addEventListener("input", () => {
      showSaved(form, false);
      keepDraft(form);
    });
    // Beside another's text, only a button decides which stays.
    comment.addEventListener("blur", () => isEdited(comment) && form.querySelector(".unsaved").hidden && save(form));
    form.querySelector(".keep-mine").addEventListener("click", () => {
      acknowledge(form);
      save(form, refusals.get(form)?.button);
    });
    form.querySelector(".drop-mine").addEventListener("click", () => {
      acknowledge(form);
      forgetDraft(form, comment.value);
      comment.value = comment.defaultValue;
      settle(form);
    });
    restoreDraft(form);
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

// Resolves to whether `saving` succeeded, once all that was begun before it is done.
export function inTurn(saving) {
  // A refusal holds the page back once. After that, the teacher has seen it.
  if (!waiting) queue = Promise.resolve(true);
  countWaiting(1);
  const before = queue;
  const mine = before.then(saving).finally(() => countWaiting(-1));
  queue = mine.then(async (isSaved) => isSaved && before);
  return mine;
}

function countWaiting(change) {
  waiting += change;
  document.body.classList.toggle("is-saving", waiting > 0);
}

function save(form, button) {
  showSaved(form, false);
  // The form is read when its turn comes, so that it carries the mark made just before.
  inTurn(() => post(form, button));
}

async function post(form, button) {
  const comment = form.elements.comment;
  if (!button && !isEdited(comment)) return settle(form);
  const sent = comment.value;
  const { isSaved, answer } = await postForm(form.action, new URLSearchParams(new FormData(form, button)));
  if (!isSaved) return refused(form, button, answer);
  form.elements["seen-mark"].value = answer.mark;
  comment.defaultValue = sent;
  forgetDraft(form, sent);
  if (form.matches(".moment")) showMark(form, answer);
  else renew();
  return settle(form);
}

function settle(form) {
  refusals.delete(form);
  form.querySelector(".unsaved").hidden = true;
  tell(form);
  return true;
}

function refused(form, button, answer) {
  tell(form, answer.message);
  refusals.set(form, { button, mark: answer.mark });
  if ("mark" in answer) {
    const comment = form.elements.comment;
    const typed = isEdited(comment) ? comment.value : answer.comment;
    comment.defaultValue = answer.comment;
    comment.value = typed;
    // A key comes sooner after leaving the field than a refusal is read. Only a repeated decision overwrites.
    if (button) queue.then(() => acknowledge(form));
    if (form.matches(".moment")) showMark(form, answer);
    showSaved(form, false);
  }
  if (form.matches(".finding")) {
    const isAside = Number(answer.mark ?? form.elements["seen-mark"].value) !== 0;
    form.classList.toggle("is-aside", isAside || isEdited(form.elements.comment));
  }
  showUnsaved(form);
  form.querySelector("[role=alert]").scrollIntoView({ block: "nearest" });
  return false;
}

// The teacher has seen the mark that was in the way, so the next save may replace it.
function acknowledge(form) {
  const mark = refusals.get(form)?.mark;
  if (mark !== undefined) form.elements["seen-mark"].value = mark;
}

function restoreDraft(form) {
  const comment = form.elements.comment;
  const draft = draftOf(form);
  if (draft?.trim() === comment.defaultValue.trim()) forgetDraft(form, draft);
  else if (draft !== undefined && !form.matches(".finding:not(.is-aside)")) {
    comment.value = draft;
    showUnsaved(form);
  }
}

function showUnsaved(form) {
  const comment = form.elements.comment;
  form.querySelector(".theirs .comment").textContent = isEdited(comment) ? comment.defaultValue : "";
  form.querySelector(".unsaved").hidden = false;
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

function showSaved(form, isSaved) {
  const sign = form.querySelector(".saved");
  if (sign) sign.textContent = isSaved ? sign.dataset.saved : "";
}

// The verdict and the evidence follow from what is set aside. The forms are left as they are.
export function renew() {
  const mine = (renewal = getPage(document.querySelector(".panes").dataset.here));
  mine.then((page) => mine === renewal && refresh(page), () => {});
}

async function leaveOnceSaved(event) {
  const link = event.target.closest("a[href]");
  if (!link || !waiting || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (await queue) link.click();
}
