// The report, from the same view as the exports, beside its evidence.

import { count, h } from "./dom.js";
import { evidencePanel, sourceLink } from "./evidence.js";

const STYLES = { code: "code", strong: "strong", emphasis: "em", struck: "del" };

export function reportTab({ id, view }) {
  const panel = evidencePanel(id);
  const inline = (part) => {
    if (part.kind === "claim") return panel.claim(part.spans.map(inline), part.notes);
    return STYLES[part.style] ? h(STYLES[part.style], {}, part.text) : part.text;
  };
  const bullet = ({ content, details }) =>
    h("li", {}, content.map(inline), details.length > 0 && h("ul", {}, details.map((text) => h("li", {}, text))));
  const blocks = {
    prose: ({ content }) => h("p", { dir: "auto" }, content.map(inline)),
    notice: ({ text }) => h("p.notice", {}, text),
    bullets: ({ items }) => h("ul", {}, items.map(bullet)),
    listing: ({ caption, code }) => [h("p", {}, inline(caption)), h("pre", {}, code)],
    comparison: ({ heads, rows }) => h("table", {},
      h("tr", {}, heads.map((text) => h("th", { scope: "col" }, text))),
      rows.map((row) => h("tr", {}, row.map((side) => h("td", {}, inline(side)))))),
    grid: ({ corner, heads, rows }) => h("div.grid", {}, h("table", {},
      h("tr", {}, [corner, ...heads].map((text) => h("th", { scope: "col", dir: "auto" }, text))),
      rows.map(({ label, cells }) => h("tr", {},
        h("th", { scope: "row", dir: "auto" }, label),
        cells.map((cell) => h("td", { dir: "auto" }, cell.map(inline))))))),
  };
  const chapters = view.chapters.map((chapter) =>
    h("section", { id: chapter.anchor },
      h("h2", { dir: "auto" }, chapter.title.map(inline)),
      chapter.blocks.map((block) => blocks[block.kind](block))));
  if (view.sources.length) chapters.push(sources(id, view));
  panel.node.append(contents(chapters));
  return h("div.split", {}, h("article.prose", { lang: view.language || null }, chapters), panel.node);
}

function sources(id, view) {
  const item = ({ label, original }) => {
    const quotes = view.notes.filter((note) => note.source.original === original).length;
    return h("li", {}, `${label} · ${count(quotes, "quote")} · `, sourceLink(id, original));
  };
  return h("section", { id: "sources" }, h("h2", {}, "Sources"), h("ul", {}, view.sources.map(item)));
}

function contents(chapters) {
  const item = (chapter) => {
    const heading = chapter.firstChild;
    heading.tabIndex = -1;
    const onclick = () => {
      heading.focus({ preventScroll: true });
      heading.scrollIntoView();
    };
    return h("li", {}, h("button.link", { onclick }, heading.textContent));
  };
  return h("nav.contents", { "aria-label": "Contents" }, h("h2.kicker", {}, "Contents"), h("ul", {}, chapters.map(item)));
}
