// Places to drop files and folders. What is chosen stays in the page, and is sent when needed.

const chosen = new Map();
const MEGABYTE = 2 ** 20;

export function enableDrops() {
  // A file that misses its place must not replace the page.
  for (const kind of ["dragover", "drop"]) {
    addEventListener(kind, (event) => {
      if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    });
  }
  for (const zone of document.querySelectorAll(".drop")) enable(zone);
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

function enable(zone) {
  const input = zone.querySelector("input");
  const files = new Map();
  chosen.set(input, files);
  zone.classList.add("is-scripted");

  function add(entries) {
    if (!input.multiple) files.clear();
    for (const [name, file] of entries) files.set(name, file);
    show(zone, files);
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

function show(zone, files) {
  const list = zone.querySelector(".chosen");
  list.replaceChildren();
  for (const name of files.keys()) {
    const item = list.appendChild(document.createElement("li"));
    const remove = Object.assign(document.createElement("button"), { type: "button", className: "quiet" });
    remove.append("×");
    remove.setAttribute("aria-label", `${list.dataset.remove} ${name}`);
    remove.addEventListener("click", () => {
      files.delete(name);
      zone.querySelector("input").focus();
      show(zone, files);
    });
    item.append(name, remove);
  }
  zone.querySelector("input").dispatchEvent(new Event("chosen", { bubbles: true }));
}

async function filesOfItem(item) {
  const entry = item.webkitGetAsEntry();
  if (entry?.isDirectory) return filesOfEntry(entry);
  const file = item.getAsFile();
  return [[file.name, file]];
}

async function filesOfEntry(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...then) => entry.file(...then))]];
  const reader = entry.createReader();
  const inside = [];
  // A folder is listed a batch at a time.
  for (let batch; (batch = await new Promise((...then) => reader.readEntries(...then))).length; ) {
    inside.push(...batch);
  }
  return (await Promise.all(inside.map(filesOfEntry))).flat();
}
