// Text that is typed and not yet saved stays in the browser, through a reload or a restart.
// A tab's own comes first, so that two tabs keep one each.
const stores = () => [sessionStorage, localStorage];
const keyOf = (form) => `grader-draft ${form.dataset.saves}`;

export function draftOf(form) {
  return stores().map((store) => store.getItem(keyOf(form))).find((text) => text !== null);
}

export function keepDraft(form) {
  for (const store of stores()) store.setItem(keyOf(form), form.elements.comment.value);
}

export function forgetDraft(form, text) {
  for (const store of stores()) if (store.getItem(keyOf(form)) === text) store.removeItem(keyOf(form));
}
