// How the PDF looks. The layout assumes lines of at least 44 ems.
//
// Typst reuses what it has set for an earlier variant only under the very same rules, and it goes through all the
// rules for each glyph. So `document-style` sets few, and none that holds a variant's own words.

#let fonts = (
  "New Computer Modern", "New Computer Modern Math", "Libertinus Serif",
  "Noto Sans SC", "Noto Sans", "Noto Sans JP", "Noto Sans KR",
)
#let rule = 0.5pt + luma(90)

// Typst makes a second pass, with the page numbers that it found in the first. Blank pages serve for the first.
// A document with more pages than these takes a third.
#let after-first-pass(body) = context if query(<footer>) == () { colbreak() * 15 } else { body }

#let document-style(language, footer, page-word, page-suffix, paper, body) = {
  [#metadata(footer)<footer>]
  let chinese = language == "zh"
  // Chinese has its own full-width quotation marks, dashes and ellipsis, and needs more room between its lines.
  let own-signs = if chinese { ((name: "Noto Sans SC", covers: regex("[“”‘—…]")),) } else { () }
  set page(paper: paper, margin: (x: 2cm, top: 1.4cm, bottom: 1.9cm), footer: context text(9pt, {
    query(<footer>).map(found => found.value).join()
    h(2em) + h(1fr) + box[#page-word #here().page() #page-suffix]
  }))
  set text(10pt, lang: language, font: own-signs + fonts)
  set par(leading: 0.75em) if chinese
  set par(spacing: if chinese { 1em } else { 0.9em })
  show math.equation: set text(font: ("New Computer Modern Math", ..fonts))
  after-first-pass(body)
}

// Gives a formula the words that a screen reader says for it.
#let said(alt, formula) = math.equation(alt: alt, block: formula.block, formula.body)
// Pushes the neighbouring lines apart to make way for a fraction or a matrix.
#let tall(formula) = box(text(top-edge: "bounds", bottom-edge: "bounds", formula))
#let cells = math.mat.with(delim: none, row-gap: 0.45em, column-gap: 0.9em)
#let steps(sticky: false, breakable: false, formula) = block(sticky: sticky, breakable: breakable, inset: (left: 1.2em), {
  set par(leading: 0.65em)
  if breakable { show math.equation: set block(breakable: true); formula } else { formula }
})
#let display-beside(sticky: false, level, words, formula) = block(sticky: sticky, breakable: false, grid(
  columns: 2, align: level, words, steps(formula),
))
#let table-beside(sticky: false, before, table, after) = block(sticky: sticky, breakable: false, grid(
  columns: (1fr, auto), rows: 2, column-gutter: 2em,
  before, grid.cell(rowspan: 2, table), grid.cell(inset: (top: 0.9em), after),
))
#let reason(words) = box(text(9pt, font: fonts, fill: luma(70), words))
// A paragraph that stays on the page of what follows it.
#let lead(words) = block(sticky: true, par(words))
#let paper-title(words) = heading(outlined: false, text(18pt, words))
#let exercise(title, points) = block(sticky: true, breakable: false, width: 100%, above: 16pt, below: 8pt,
  heading(level: 2, text(11.5pt)[#title #h(1fr) #box(text(10pt, weight: "regular")[(#points)])]),
)
#let section(title) = block(above: 2em, below: 0.9em, sticky: true, heading(text(14pt, title)))
#let list-item(depth, marker, body) = block(above: 0.75em, inset: (left: 1.8em * depth))[
  #h(-1.8em)#box(width: 1.8em, inset: (right: 0.5em), align(right, text(overhang: false, marker)))#body
]
#let answer-line = box(width: 1fr, stroke: (bottom: rule), baseline: 2pt)
#let blank(prompt) = [#prompt #answer-line]
#let blanks(columns, ..prompts) = for (index, row) in prompts.pos().chunks(columns.len()).enumerate() {
  let lines = grid(columns: columns, column-gutter: 1.5em, align: bottom, ..row.map(blank))
  // The first row is not left alone at the foot of a page.
  let has-next = index == 0 and prompts.pos().len() > columns.len()
  block(breakable: false, sticky: has-next, above: if index > 0 { 1.9em } else { auto }, lines)
}
// Rows of prompts, each of which has its own number of columns.
#let blank-rows(..rows) = for (index, row) in rows.pos().enumerate() {
  let has-next = index == 0 and rows.pos().len() > 1
  block(breakable: false, sticky: has-next, above: if index > 0 { 1.7em } else { 1.3em }, blanks((1fr,) * row.len(), ..row))
}
#let answer(sticky, breakable: true, body) = block(
  sticky: sticky, breakable: breakable, width: 100%, fill: luma(238), inset: 5.5pt, radius: 2pt, body,
)
// A narrow picture has its caption beside it.
#let illustration(sticky: false, picture, caption) = block(sticky: sticky, breakable: false, width: 100%, context {
  let words = text(9pt, overhang: false, caption)
  if caption.fields().values().flatten() != () and measure(picture).width < 11cm {
    pad(x: 1.2em, grid(columns: (auto, 1fr), column-gutter: 1.5em, align: horizon, picture, words))
  } else {
    align(center, block(below: 0.6em, picture) + block(width: 88%, words))
  }
})
#let typed(..arguments) = { show raw: set text(font: ("DejaVu Sans Mono", ..fonts)); raw(..arguments) }
// Code stays on one page, unless it is too long for one.
#let code(lines) = block(width: 100%, stroke: (left: rule), inset: (left: 8pt, y: 3pt), breakable: {
  lines.split("\n").map(line => calc.div-euclid(line.len(), 90) + 1).sum() > 60
}, { set par(leading: 0.5em); typed(lines, block: true) })
// Each entry is a label and its words.
#let contents(word, ..entries) = block(width: 100%, above: 1.2em, {
  strong(word)
  for (target, words) in entries.pos() {
    let dots = box(width: 1fr, pdf.artifact(repeat(gap: 0.3em)[.]))
    block(spacing: 0.65em, link(target)[#words #dots #context locate(target).page()])
  }
})

// Shrinks what is too large for the page, by its type size so that it can still break across pages.
#let fit(height: none, body) = layout(size => {
  let natural = measure(body)
  let ratio = calc.min(size.width / natural.width, if height == none { 1 } else { height / natural.height })
  if ratio < 1 { text(0.99em * ratio, body) } else { body }
})

// Typst sets a cell three times to size it, so an even table is given its sizes. Its widths are
// estimates, and a cell may reach into its neighbour's padding rather than wrap.
#let slack(side) = (left: if side == left { 0.6em } else { -2em }, right: if side == right { 0.6em } else { -2em })
#let data-table(blank, even, sides, ..arguments) = align(center, text(overhang: false, table(
  align: sides.map(side => side + horizon),
  rows: if not even { auto } else if blank { (1.7em, 2.2em) } else { 1.4em },
  inset: if even { sides.map(slack) } else { (x: 0.55em, y: if blank { 0.75em } else { 0.35em }) },
  stroke: if blank { rule },
  ..if not blank { (table.hline(y: 0, stroke: 0.8pt), table.hline(y: 1, stroke: rule)) },
  ..arguments,
  ..if not blank { (table.hline(stroke: 0.8pt),) },
)))
