// The state after each node, and a fork from any of them.

import { get, go, jobLink, post, runLink } from "./api.js";
import { differences } from "./diff.js";
import { attempt, count, duration, empty, field, fill, h, numberIn, problem } from "./dom.js";
import { modelInput, modelList } from "./start.js";
import { nodeName } from "./words.js";

export async function stepsTab({ id, events, standings }, wanted, signal) {
  const steps = await get(`/api/runs/${id}/steps`, signal);
  if (!steps.length) return empty("No step has finished yet", "Each one will be listed here with what it changed.");
  const gists = events.filter((event) => event.kind === "step");
  const detail = h("section.detail");
  const buttons = steps.map((step, index) =>
    h("button", { onclick: () => choose(index), onkeydown: (event) => move(event, index) },
      h("span.number", {}, String(step.step)),
      h("span", {}, h("strong", {}, nodeName(step.node)), h("span.hint", {}, gists[index]?.detail))));

  function choose(index) {
    buttons.forEach((button, other) => button.setAttribute("aria-current", String(other === index)));
    history.replaceState(null, "", runLink(id, "steps", steps[index].step));
    fill(detail, stepView(id, steps[index], steps[index - 1]?.state ?? {}, standings[index]));
  }

  function move(event, index) {
    const next = buttons[index + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  }

  choose(Math.max(0, steps.findIndex((step) => step.step === wanted)));
  return h("div.steps", {}, h("ol", { "aria-label": "Steps" }, buttons.map((button) => h("li", {}, button))), detail);
}

function stepView(id, step, before, standing) {
  const { seconds, calls, prompt_tokens, completion_tokens } = step.usage;
  const tokens = calls ? ` · ${count(calls, "model call")}, ${prompt_tokens} tokens in and ${completion_tokens} out` : "";
  return [
    h("h2", {}, `Step ${step.step}: ${nodeName(step.node)}`),
    h("p.meta", {}, h("code", {}, step.node), duration(seconds) + tokens),
    standing && standingView(standing),
    differences(before, step),
    step.events.length > 0 && raw("Prompts, and why things were kept or refused", step.events),
    raw("The whole state", step.state),
    forkForm(id, step.step),
  ];
}

function standingView({ shape, outline, choices, why }) {
  const entry = ({ title, status }) => h("li", { dir: "auto" }, title, " ", h("span.hint", {}, status));
  const choice = ({ asked, answer, quotes }) => [
    h("h3.kicker", {}, "Read for"),
    h("p", { dir: "auto" }, asked, answer && h("strong", {}, ` ${answer}`)),
    quotes.length ? h("ul", {}, quotes.map((quote) => h("li", { dir: "auto" }, quote))) : h("p.hint", {}, "Nothing chosen."),
  ];
  return h("div.standing", {},
    outline.length > 0 && [h("h3.kicker", {}, shape ? `Outline: ${shape}` : "Outline"), h("ol", {}, outline.map(entry))],
    choices.map(choice),
    why && h("p", { dir: "auto" }, why));
}

function raw(title, value) {
  const text = h("pre", { tabindex: 0 });
  const ontoggle = () => (text.textContent = JSON.stringify(value, null, 2));
  return h("details", { ontoggle }, h("summary", {}, title), text);
}

function forkForm(id, step) {
  const alert = problem();
  const query = h("input", { maxlength: 4000, placeholder: "Optional" });
  const model = modelInput("", "The same");
  const loops = h("input", { type: "number", min: 1, max: 100, placeholder: "The same" });
  const words = h("input", { type: "number", min: 200, max: 5000, placeholder: "The same" });
  const onsubmit = attempt(alert, async () => {
    const changes = { query: query.value.trim() || null, model: model.value.trim() || null };
    const body = { step, ...changes, loops: numberIn(loops), words: numberIn(words) };
    go(jobLink(await post(`/api/runs/${id}/fork`, body)));
  });
  return h("form.card", { onsubmit },
    h("h3", {}, "Fork from here"),
    field("Search next for", query, "A new run goes on from this step. This one stays as it is."),
    h("div.row", {}, field("Model", model), field("Loops", loops), field("Length", words)),
    modelList(),
    alert,
    h("p.actions", {}, h("button.primary", {}, `Fork from step ${step}`)));
}
