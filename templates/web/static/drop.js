// Places to drop files and folders. What is chosen stays in the page, and is sent when needed.

const chosen = new Map();
// Where a dropped file lies, from which it can be had again once it has been saved anew.
const places = new WeakMap();
export const MEGABYTE = 2 ** 20;

// `arrange(input, entries)` gives the files that a place holds once `entries` have come to it.
export function enableDrops(arrange = added) {
  // A file that misses its place must not replace the page.
  for (const kind of ["dragover", "drop"]) {
    addEventListener(kind, (event) => {
      if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    });
  }
  for (const zone of document.querySelectorAll(".drop")) enable(zone, arrange);
}

// The form's fields, with the files of those places that `wanted` accepts.
export function formData(form, wanted = () => true) {
  const data = new FormData(form);
  const files = [...form.querySelectorAll(".drop input")].flatMap((input) => {
    data.delete(input.name);
    return wanted(input.name) ? [...chosen.get(input)].map((entry) => [input.name, ...entry]) : [];
  });
  const size = files.reduce((sum, [, , file]) => sum + file.size, 0);
  if (files.length > form.dataset.files || size > form.dataset.megabytes * MEGABYTE) {
    throw new Error(form.dataset.tooLarge);
  }
  for (const [field, name, file] of files) data.append(field, file, name);
  return data;
}

export function hasFiles(input) {
  return chosen.get(input).size > 0;
}

// Pairs of a name, with any folders, and a file.
export function filesOf(input) {
  return [...chosen.get(input)];
}

export function setFiles(input, entries) {
  chosen.set(input, new Map(entries));
  show(input);
}

// The file as it is on the disk now, or null. A browser refuses to read one that has changed.
export async function afresh(file) {
  const place = places.get(file);
  try {
    await file.slice(0, 1).arrayBuffer();
    return file;
  } catch {
    return place ? fileAt(place).catch(() => null) : null;
  }
}

function added(input, entries) {
  return input.multiple ? [...filesOf(input), ...entries] : entries;
}

function enable(zone, arrange) {
  const input = zone.querySelector("input");
  chosen.set(input, new Map());
  zone.classList.add("is-scripted");

  function add(entries) {
    if (!entries.length) return;
    setFiles(input, arrange(input, entries));
    announce(input);
  }
  input.addEventListener("change", (event) => {
    event.stopPropagation();
    add([...input.files].map((file) => [file.name, file]));
    // So that the same file can be chosen again once it has been mended.
    input.value = "";
  });
  zone.addEventListener("dragover", () => zone.classList.add("is-over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("is-over"));
  zone.addEventListener("drop", async (event) => {
    event.preventDefault();
    zone.classList.remove("is-over");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    add((await Promise.all(items.map(filesOfItem))).flat());
  });
}

function show(input) {
  const list = input.closest(".drop").querySelector(".chosen");
  list.replaceChildren();
  for (const [name] of filesOf(input)) {
    const item = list.appendChild(document.createElement("li"));
    const remove = Object.assign(document.createElement("button"), { type: "button", className: "quiet" });
    remove.append("×");
    remove.setAttribute("aria-label", `${list.dataset.remove} ${name}`);
    remove.addEventListener("click", () => {
      input.focus();
      setFiles(input, filesOf(input).filter(([other]) => other !== name));
      announce(input);
    });
    item.append(name, remove);
  }
}

function announce(input) {
  input.dispatchEvent(new Event("chosen", { bubbles: true }));
}

async function fileAt(entry) {
  const file = await new Promise((...then) => entry.file(...then));
  places.set(file, entry);
  return file;
}

async function filesOfItem(item) {
  const entry = item.webkitGetAsEntry();
  if (entry?.isDirectory) return filesOfEntry(entry);
  const file = item.getAsFile();
  if (entry) places.set(file, entry);
  return [[file.name, file]];
}

async function filesOfEntry(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await fileAt(entry)]];
  const reader = entry.createReader();
  const inside = [];
  // A folder is listed a batch at a time.
  for (let batch; (batch = await new Promise((...then) => reader.readEntries(...then))).length; ) {
    inside.push(...batch);
  }
  return (await Promise.all(inside.map(filesOfEntry))).flat();
}
