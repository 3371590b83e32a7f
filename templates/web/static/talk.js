// Talking to the server. Every word and all markup come from there.

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

// Why a request was refused, as the server put it.
export function refusalIn(html) {
  return parse(html).getElementById("refusal")?.textContent ?? document.body.dataset.offline;
}

export async function getPage(address) {
  const response = await fetch(address).catch(() => null);
  const html = response ? await response.text() : "";
  if (!response?.ok) throw new Error(refusalIn(html));
  return parse(html);
}

// Take over the parts of a newer page that are marked as live.
export function refresh(page) {
  for (const part of document.querySelectorAll("[data-live]")) {
    const newer = page.getElementById(part.id);
    if (newer && newer.innerHTML !== part.innerHTML) part.replaceChildren(...newer.childNodes);
  }
}

export function tell(place, message = "") {
  const notice = place.querySelector("[role=alert]");
  notice.textContent = message;
  notice.hidden = !message;
}

// Resolves to the answer as a blob. Unlike fetch, XMLHttpRequest can tell how an upload is going.
export function send(address, data, bar, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", address);
    request.responseType = "blob";
    if (bar) {
      request.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
      request.upload.onload = () => bar.removeAttribute("value");
    }
    request.onerror = () => reject(new Error(document.body.dataset.offline));
    request.onabort = () => reject(signal.reason);
    request.onload = async () => {
      if (request.status === 200) resolve(request.response);
      else reject(new Error(refusalIn(await request.response.text())));
    };
    signal?.addEventListener("abort", () => request.abort());
    request.send(data);
  });
}

// The answer has a message when it is a refusal, and when the server was not reached.
export async function postForm(address, body) {
  try {
    const response = await fetch(address, { method: "POST", body, headers: { Accept: "application/json" } });
    return { isSaved: response.ok, answer: await response.json() };
  } catch {
    return { isSaved: false, answer: { message: document.body.dataset.offline } };
  }
}
