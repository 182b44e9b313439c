// Choosing or dropping files, and sending them to the server.

import { request } from "./api.js";
import { count, fill, h } from "./dom.js";

const MOST_SHOWN = 12;

export function filePicker(alert, maxMb) {
  let files = [];
  let sent = null;
  const chips = h("ul.chips", { "aria-label": "Chosen files" });
  const input = h("input", { type: "file", multiple: true, hidden: true });
  const choose = h("button.link", { type: "button", onclick: () => input.click() }, "choose files");
  const zone = h("div.drop", {}, h("p", {}, "Drop files or folders here, or ", choose), input, chips);

  function set(next) {
    files = next;
    sent = null;
    const rest = files.slice(MOST_SHOWN);
    fill(chips,
      files.slice(0, MOST_SHOWN).map((file) => chip(file.name, [file])),
      rest.length > 0 && chip(count(rest.length, "more file"), rest));
  }

  function chip(name, members) {
    const onclick = () => {
      set(files.filter((file) => !members.includes(file)));
      choose.focus();
    };
    return h("li", {}, name, h("button.link", { type: "button", onclick, "aria-label": `Remove ${name}` }, "×"));
  }

  function add(added) {
    const large = added.filter((file) => file.size > maxMb * 1e6);
    const names = large.map((file) => file.name).join(", ");
    alert.textContent = names && `Left out, as over ${maxMb} MB: ${names}. Raise the max_file_mb setting.`;
    set([...files, ...added.filter((file) => !large.includes(file) && !file.name.startsWith("."))]);
  }

  input.addEventListener("change", () => {
    add([...input.files]);
    input.value = "";
  });
  zone.addEventListener("dragover", () => zone.classList.add("over"));
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", async ({ dataTransfer }) => {
    zone.classList.remove("over");
    const items = [...dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => (item.webkitGetAsEntry() ? walk(item.webkitGetAsEntry()) : item.getAsFile()));
    try {
      add((await Promise.all(found)).flat());
    } catch (error) {
      alert.textContent = `Those files cannot be read (${error.message}). Type their folder's path instead.`;
    }
  });

  // Gives the upload's id, or null with no files. A second try at the form does not send them again.
  async function send(report) {
    if (sent) return sent;
    let upload = null;
    for (const [index, file] of files.entries()) {
      report(`Adding file ${index + 1} of ${files.length}…`);
      const query = new URLSearchParams({ name: file.name, ...(upload && { upload }) });
      ({ upload } = await (await request(`/api/uploads?${query}`, { method: "POST", body: file })).json());
    }
    return (sent = upload);
  }

  return { zone, send };
}

async function walk(entry) {
  if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
  if (entry.isFile) return [await new Promise((done, fail) => entry.file(done, fail))];
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!batch.length) return files;
    for (const child of batch) files.push(...(await walk(child)));
  }
}
