// The rubric's points, and comments that are saved for other groups.
import { inTurn, renew, rest } from "./marks.js";
import { postForm, tell } from "./talk.js";

export function enableRubric() {
  const points = [...document.querySelectorAll("form.point")];
  for (const [at, form] of points.entries()) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const isTakenBack = event.submitter.getAttribute("aria-pressed") === "true";
      decide(form, isTakenBack ? "unknown" : event.submitter.value);
      (isTakenBack ? form : (points[at + 1] ?? form)).focus();
    });
  }
  const comments = document.getElementById("comments");
  comments.addEventListener("toggle", () => comments.open && comments.querySelector("button").focus());
  comments.addEventListener("click", ({ target }) => {
    const field = document.querySelector(".is-chosen textarea");
    if (target.closest(".use")) use(field, target.closest(".use").textContent, comments);
    if (target.matches(".forget")) send(comments, "comments", { forget: target.value });
    if (target.matches(".keep")) {
      const selected = field.value.slice(field.selectionStart, field.selectionEnd);
      send(comments, "comments", { comment: selected || field.value });
    }
  });
}

async function decide(form, state) {
  const before = form.querySelector("[aria-pressed=true]")?.value;
  show(form, state);
  if (!(await send(form, form.action, { ...Object.fromEntries(new FormData(form)), state }))) show(form, before);
}

function show(form, state) {
  for (const button of form.querySelectorAll("[aria-pressed]")) button.setAttribute("aria-pressed", button.value === state);
}

function use(field, text, comments) {
  field.focus();
  field.value = [field.value.trim(), text].filter(Boolean).join("\n");
  field.dispatchEvent(new Event("input"));
  comments.open = false;
  // Leaving the field saves it.
  rest();
}

function send(place, address, fields) {
  return inTurn(async () => {
    const { isSaved, answer } = await postForm(address, new URLSearchParams(fields));
    tell(place, answer.message);
    if (isSaved) renew();
    return isSaved;
  });
}
