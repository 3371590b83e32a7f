// Which files a new try keeps. Each entry is a pair of a name, with any folders, and a file.

const base = (name) => name.split("/").at(-1).toLowerCase();
const depth = (name) => name.split("/").length;
const isReport = (name) => /\.(pdf|docx?|md|odt|pages|rtf)$/i.test(name);
const isZip = (name) => /\.zip$/i.test(name);

// A folder or a zip is a whole hand-in. A file takes the place of its namesake, also in a folder,
// and with none it replaces those of its kind: the report, or everything else.
export function succeed(old, fresh) {
  if (fresh.some(([name]) => depth(name) > 1 || isZip(name))) return fresh;
  const nearestFirst = old.map(([name]) => name).sort((a, b) => depth(a) - depth(b));
  const namesake = (name) => nearestFirst.find((other) => base(other) === base(name));
  const kinds = new Set(fresh.filter(([name]) => !namesake(name)).map(([name]) => isReport(name)));
  const kept = old.filter(([name]) => !kinds.has(isReport(name)) && !isZip(name));
  return [...new Map([...kept, ...fresh.map(([name, file]) => [namesake(name) ?? name, file])])];
}

// The largest, until the rest fit in `room` bytes.
export function tooLarge(entries, room) {
  let size = sizeOf(entries);
  const largestFirst = [...entries].sort(([, a], [, b]) => b.size - a.size);
  return largestFirst.filter(([, file]) => size > room && ((size -= file.size), true));
}

export function sizeOf(entries) {
  return entries.reduce((sum, [, file]) => sum + file.size, 0);
}

export function without(entries, others) {
  const names = new Set(others.map(([name]) => name));
  return entries.filter(([name]) => !names.has(name));
}
