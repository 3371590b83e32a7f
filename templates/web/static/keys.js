// Single keys. Most of them press the control that carries them in data-key.
import { choose, rest } from "./marks.js";

const OFF = "grader-keys-off";

export function enableKeys() {
  const help = document.getElementById("keys");
  const isOn = document.getElementById("keys-on");
  isOn.checked = !localStorage.getItem(OFF);
  isOn.addEventListener("change", () => localStorage.setItem(OFF, isOn.checked ? "" : "yes"));
  document.getElementById("help").addEventListener("click", () => help.showModal());

  addEventListener("keydown", (event) => {
    const hasCommand = event.ctrlKey || event.metaKey;
    if (help.open || event.isComposing) return;
    if (event.target.matches("input, textarea, select")) {
      const isOneLine = event.target.closest(".reason") && !event.shiftKey;
      const leaves = event.key === "Escape" || (event.key === "Enter" && (hasCommand || isOneLine));
      if (leaves) leave(event);
    } else if (isOn.checked && !hasCommand && !event.altKey && press(event)) {
      event.preventDefault();
    }
  });
}

function leave(event) {
  event.preventDefault();
  event.target.blur();
  const finding = event.target.closest("form[data-step]");
  if (finding) finding.focus();
  else rest();
}

function press({ key, repeat }) {
  key = key.toLowerCase();
  if (key === "j" || key === "k") return step(key === "j" ? 1 : -1);
  if (key === "escape") rest();
  // A key that is held down must not mark one group after another.
  if (repeat) return false;
  if (/^[1-9]$/.test(key)) return choose(document.querySelectorAll(".moment")[key - 1]);
  const control = controlFor(key);
  if (control?.matches("input, textarea")) {
    control.focus();
    control.setSelectionRange(control.value.length, control.value.length);
  } else {
    control?.click();
  }
  return Boolean(control);
}

function controlFor(key) {
  const finding = document.activeElement.closest("form.finding");
  const isAside = finding?.classList.contains("is-aside");
  const point = document.activeElement.closest("form.point");
  if (point && (key === "y" || key === "x")) return point.querySelector(key === "y" ? "button.met" : "button.not-met");
  // From anywhere else, the key for a point that is met first goes to the rubric.
  if (key === "y") return void document.querySelector("form.point")?.focus();
  if (key === "x") return finding?.querySelector(isAside ? ".take-back" : ".put-aside");
  if (key === "c" && isAside) return finding.elements.comment;
  return [...document.querySelectorAll("[data-key]")].find(
    (control) => control.dataset.key === key && !control.closest(".moment:not(.is-chosen)"),
  );
}

function step(direction) {
  // Details are passed over until they are opened.
  const stops = [...document.querySelectorAll("[data-step]")].filter((one) => !one.closest("details:not([open])"));
  const at = stops.indexOf(document.activeElement.closest("[data-step]"));
  const stop = stops[Math.max(0, Math.min(at + direction, stops.length - 1))];
  stop?.focus();
  return Boolean(stop);
}
