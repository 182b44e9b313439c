// A paused run: approve it, edit its questions, send it back or reject it.

import { go, jobLink, post } from "./api.js";
import { attempt, field, h, lines, problem } from "./dom.js";

export function reviewTab({ id, record: { pause } }) {
  const isPlan = pause.stage === "plan";
  const alert = problem();
  const questions = h("textarea.questions", { rows: Math.max(4, pause.questions.length + 1), required: true, dir: "auto" },
    pause.questions.join("\n"));
  const note = h("input", { placeholder: "More on the costs", maxlength: 4000 });
  const submit = h("button.primary");

  function decision() {
    const edited = lines(questions.value);
    const changes = {
      ...(edited.join("\n") !== pause.questions.join("\n") && { questions: edited }),
      ...(note.value.trim() && { note: note.value }),
    };
    return Object.keys(changes).length ? changes : { approve: true };
  }

  const decide = async (body) => go(jobLink(await post(`/api/runs/${id}/resume`, body)));
  const oninput = () => (submit.textContent = decision().approve ? `Approve the ${pause.stage}` : "Go on with my changes");
  oninput();

  const form = h("form.card", { oninput, onsubmit: attempt(alert, () => decide(decision())) },
    h("h2", {}, isPlan ? "Is this the right plan?" : "Is the draft ready?"),
    field("Questions", questions, "One on each line. Change, add or remove them."),
    field("Anything else to research?", note),
    alert,
    h("p.actions", {}, submit,
      h("button.quiet", { type: "button", onclick: attempt(alert, () => decide({ reject: true })) }, "Reject")));
  if (isPlan) {
    const queries = h("ol.timeline", {}, pause.queries.map((query) => h("li.query", {}, query)));
    return h("div.split", {}, form, h("section", {}, h("h2.kicker", {}, "First searches"), queries));
  }
  const draft = h("div.prose", {}, lines(pause.draft).map((text) => h("p", { dir: "auto" }, text)));
  return h("div.split", {}, h("section", {}, h("h2.kicker", {}, "Draft"), draft), form);
}
