// Lays out the view (report/view.py), which arrives as JSON. A string is never read as markup.
#let view = json(bytes(sys.inputs.report))
#let maker = sys.inputs.maker
#let (accent, soft, rule, wash) = ("#17607d", "#5c636b", "#d8d5cc", "#f5f3ed").map(rgb)
#let language = if view.language == "" { "en" } else { view.language }

#set document(title: view.title, author: maker, description: maker + " run " + view.run_id)
#set page(paper: "a4", margin: (x: 2.9cm, y: 2.5cm), footer: context align(
  center, text(9pt, fill: soft, counter(page).display()),
))
#set text(font: "Libertinus Serif", size: 11.5pt, lang: language, hyphenate: false)
#set par(leading: 0.62em, spacing: 1.3em)
#set list(indent: 0.3em, spacing: 0.8em, marker: text(fill: soft)[•])
#show heading: set block(above: 1.7em, below: 0.85em)
#show heading: set text(14.5pt)
#show raw: set text(8.8pt)
// A long run with no slash or hyphen may break anywhere, or it would leave the page.
#show regex("[!-,.0-~]{55,}"): it => it.text.clusters().map(box).join()

#let styles = (plain: it => it, code: raw, strong: strong, emphasis: emph, struck: strike)
#let span(s) = styles.at(s.style)(s.text)
#let anchor(note) = label("note-" + str(note.number))
#let marker(note) = link(anchor(note), str(note.number))
#let claim(c) = {
  c.spans.map(span).join()
  if c.notes != () { super(typographic: false, size: 0.68em, text(fill: accent, c.notes.map(marker).join(","))) }
}
#let inline(parts) = parts.map(p => if p.kind == "claim" { claim(p) } else { span(p) }).join()
#let notice(words) = block(
  width: 100%, fill: wash, stroke: (left: 2pt + rgb("#a8650a")), inset: 8pt, emph(words),
)
#let item(it) = {
  inline(it.content)
  if it.details != () { list(spacing: 0.62em, ..it.details) }
}
#let side(c) = [#claim(c) \ #text(9pt, fill: soft, c.notes.first().source.label)]
#let blocks = (
  prose: b => par(inline(b.content)),
  notice: b => notice(b.text),
  bullets: b => list(..b.items.map(item)),
  listing: b => {
    block(sticky: true, below: 0.6em, claim(b.caption))
    block(width: 100%, fill: wash, inset: 8pt, radius: 3pt, raw(b.code, block: true))
  },
  comparison: b => table(
    columns: (1fr, 1fr),
    inset: 8pt,
    stroke: (x, y) => (bottom: 0.5pt + rule, left: if x > 0 { 0.5pt + rule }),
    table.header(..b.heads.map(strong)),
    ..b.rows.flatten().map(side),
  ),
  grid: b => {
    set text(9pt, hyphenate: true)
    let whole = table(
      columns: (if b.rows.all(row => row.label.len() < 22) { auto } else { 1.4fr },) + (1fr,) * b.heads.len(),
      inset: (x: 4pt, y: 6pt),
      stroke: (x, y) => (bottom: if y == 0 { 0.8pt + soft } else { 0.5pt + rule }),
      table.header(..(b.corner, ..b.heads).map(strong)),
      ..b.rows.map(row => (strong(row.label), ..row.cells.map(inline))).flatten(),
    )
    if b.heads.len() > 5 { page(flipped: true, margin: 1.8cm, whole) } else { whole }
  },
)

#text(9pt, fill: accent, tracking: 0.1em)[RESEARCH REPORT]
#block(above: 1.3em, below: 1.3em, {
  set par(leading: 0.4em)
  text(if view.title.clusters().len() > 80 { 17pt } else { 26pt }, weight: "bold", view.title)
})
#text(10pt, fill: soft, view.byline)
#line(length: 100%, stroke: 0.5pt + rule)
#if json(bytes(sys.inputs.spelt-out)) {
  notice(
    "Characters that no installed font has are given by their code, as in [U+…]. "
      + "The HTML and DOCX exports keep them.",
  )
}

#for chapter in view.chapters {
  heading(inline(chapter.title))
  set text(10pt) if chapter.anchor == "about-this-report"
  for b in chapter.blocks { blocks.at(b.kind)(b) }
  if view.contents and chapter.anchor == "summary" {
    set text(10.5pt)
    outline(title: "Contents")
  }
}

#if view.notes != () [= Sources]
#set text(9.5pt)
#for note in view.notes {
  let source = note.source
  let name = if source.title == "" { source.label } else { source.title }
  let fetched = if source.fetched != "" { "fetched " + source.fetched }
  let place = (source.address, note.place, fetched).filter(part => part not in (none, "", name))
  block(below: 1em, breakable: note.quote.len() > 600, grid(
    columns: (2.2em, 1fr),
    [#text(fill: accent, str(note.number) + ".")#anchor(note)],
    [
      #strong(name) #h(0.3em) #text(fill: soft, place.join(" · ")) \
      #if note.code { raw(note.quote) } else { "“" + note.quote + "”" }
    ],
  ))
}
