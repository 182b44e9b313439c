// The form that starts a run.

import { get, go, jobLink, post } from "./api.js";
import { attempt, field, h, lines, numberIn, problem } from "./dom.js";
import { filePicker } from "./files.js";

// Kept while the tab is open, so that a failed run or a second topic needs no retyping.
const remembered = () => JSON.parse(sessionStorage.getItem("form") ?? "{}");

export async function startView({ show, signal }) {
  const defaults = await get("/api/defaults", signal);
  const values = { ...defaults, ...remembered() };
  const alert = problem();
  const note = h("span.hint", { role: "status" });
  const picker = filePicker(alert, defaults.max_file_mb);
  const topic = h("textarea.topic", {
    rows: 2, required: true, autofocus: true, maxlength: 4000, dir: "auto", "aria-label": "Topic",
    placeholder: "Ask a question, or name a topic", onkeydown: submitOnEnter,
  }, values.topic);
  const docs = h("textarea", { rows: 1, spellcheck: "false", placeholder: "~/papers" }, values.docs.join("\n"));
  const web = webChoice(defaults.engines, values.web);
  const model = modelInput(values.model, "Automatic");
  const loops = h("input", { type: "number", min: 1, max: 100, value: values.loops });
  const words = h("input", { type: "number", min: 200, max: 5000, value: values.words });
  const usual = defaults.outline.map((entry) => `- ${entry}`).join("\n");
  const outline = h("textarea", { rows: 1, dir: "auto", placeholder: "Optional" }, remembered().outline ?? usual);
  const [columns, rows] = ["columns", "rows"].map((name) =>
    h("input", { dir: "auto", placeholder: "Optional", value: remembered()[name] ?? defaults[name].join("; ") }));
  const review = h("input", { type: "checkbox", checked: values.review });

  const onsubmit = attempt(alert, async () => {
    const form = {
      topic: topic.value, docs: lines(docs.value), web: web.chosen(), model: model.value.trim() || null,
      loops: numberIn(loops), words: numberIn(words), outline: outline.value, review: review.checked,
      columns: columns.value, rows: rows.value,
    };
    const upload = await picker.send((text) => (note.textContent = text)).finally(() => (note.textContent = ""));
    // An untouched length leaves room for one that the user asked us to remember.
    const length = form.words === defaults.words ? null : form.words;
    const sections = form.outline === usual ? null : form.outline.trim() || [];
    const job = await post("/api/runs", { ...form, upload, words: length, outline: sections });
    sessionStorage.setItem("form", JSON.stringify(form));
    go(jobLink(job));
  });

  show("New research", h("form.start", { onsubmit },
    h("h1", {}, "What do you want to know?"),
    h("p.lede", {}, "You get a report in which every sentence traces to an exact quote."),
    h("div.card", {},
      topic,
      field("Folders on this computer", docs, "One on each line. A file or a URL works too."),
      picker.zone,
      web.node,
      field("Outline", outline, "Your own sections: a heading or a question on each line."),
      h("div.row", {},
        field("Table columns", columns, "With commas between them"),
        field("Table rows", rows, "Things to compare, or else each document")),
      h("div.row", {},
        field("Model", model, "“none” gives a quick brief of quotes."),
        field("Loops", loops, "Rounds of searching"),
        field("Length", words, "In words")),
      alert,
      h("div.foot", {},
        h("label.check", {}, review, "Let me review the plan and the draft"),
        note,
        h("button.primary", {}, "Start research"))),
    modelList()));
  topic.select();
}

export function forgetTopic() {
  sessionStorage.setItem("form", JSON.stringify({ ...remembered(), topic: "", outline: undefined, columns: undefined, rows: undefined }));
}

export const modelInput = (value, placeholder) =>
  h("input", { value, placeholder, list: "models", spellcheck: "false", autocapitalize: "off" });

export const modelList = () =>
  h("datalist", { id: "models" },
    h("option", { value: "none" }, "Quotes only, with no chat model"),
    h("option", { value: "ollama:" }, "Add the name of an Ollama model"),
    h("option", { value: "hf:" }, "Add a Hugging Face OWNER/REPO"));

function submitOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}

function webChoice(engines, given) {
  const first = given.length ? given : engines.slice(0, 1);
  const boxes = engines.map((value) => h("input", { type: "checkbox", value, checked: first.includes(value) }));
  const which = h("div.engines", { role: "group", "aria-label": "Search engines" },
    boxes.map((box) => h("label.check", {}, box, box.value)));
  const hint = h("span.hint");
  const toggle = h("input", {
    type: "checkbox", role: "switch", disabled: !engines.length, checked: engines.length > 0 && given.length > 0,
  });
  const update = () => {
    which.hidden = !toggle.checked;
    const off = engines.length ? "Off: only your documents are searched." : "The server was started with --offline.";
    hint.textContent = toggle.checked ? "Search queries go to these engines." : off;
  };
  toggle.addEventListener("change", update);
  update();
  return {
    node: h("div.web", {}, h("label.check", {}, toggle, "Search the web"), hint, which),
    chosen: () => boxes.filter((box) => toggle.checked && box.checked).map((box) => box.value),
  };
}
