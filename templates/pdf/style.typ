// How the PDF looks. The layout assumes lines of at least 44 ems.

#let fonts = ("New Computer Modern", "New Computer Modern Math", "Libertinus Serif", "Noto Sans SC", "Noto Sans")
#let rule = 0.5pt + luma(90)

#let document-style(language, footer, page-word, page-suffix, paper, body) = {
  let chinese = language == "zh"
  // Chinese has its own full-width quotation marks, dashes and ellipsis, and needs more room between its lines.
  let own-signs = if chinese { ((name: "Noto Sans SC", covers: regex("[“”‘—…]")),) } else { () }
  set text(lang: language)
  set par(leading: 0.85em) if chinese
  set page(paper: paper, margin: (x: 2cm, top: 1.8cm, bottom: 2.2cm), footer: context {
    set text(9pt)
    grid(columns: (1fr, auto), column-gutter: 2em, footer, [#page-word #counter(page).display() #page-suffix])
  })
  set text(10.5pt, font: own-signs + fonts, overhang: false)
  set par(spacing: if chinese { 1.25em } else { 1.1em })
  show math.equation.where(block: true): set par(leading: 0.8em)
  set math.mat(row-gap: 0.45em, column-gap: 0.9em)
  show math.equation: set text(font: ("New Computer Modern Math", ..fonts))
  show math.equation.where(block: true): set block(breakable: true, inset: (left: 1.2em))
  show math.equation.where(block: true): set align(left)
  show raw: set text(font: ("DejaVu Sans Mono", ..fonts))
  show heading: set text(12pt)
  show heading: set block(above: 1.9em, below: 0.9em)
  body
}

// Pushes the neighbouring lines apart to make way for a fraction or a matrix.
#let tall(formula) = box(text(top-edge: "bounds", bottom-edge: "bounds", formula))
#let reason(words) = box(text(9.5pt, font: fonts, fill: luma(70), words))
#let exercise(title, points) = heading(level: 2)[#title #h(1fr) #box(text(10pt, weight: "regular")[(#points)])]
#let section(title) = block(above: 2.4em, below: 1em, sticky: true, heading(text(15pt, title)))
#let list-item(depth, marker, body) = block(above: 0.9em, inset: (left: 1.8em * depth))[
  #h(-1.8em)#box(width: 1.8em, inset: (right: 0.5em), align(right, marker))#body
]
#let answer-line = box(width: 1fr, stroke: (bottom: rule), baseline: 2pt)
#let blank(prompt) = [#prompt #answer-line]
#let blanks(columns, ..prompts) = grid(
  columns: columns, column-gutter: 1.5em, row-gutter: 1.9em, align: bottom, ..prompts.pos().map(blank),
)
#let answer(sticky, body) = block(sticky: sticky, width: 100%, fill: luma(238), inset: 7pt, radius: 2pt, body)
#let illustration(sticky: false, picture, caption) = block(sticky: sticky, breakable: false, width: 100%, align(center, {
  block(below: 0.6em, picture)
  block(width: 88%, text(9.5pt, caption))
}))
#let code(lines) = block(width: 100%, stroke: (left: rule), inset: (left: 8pt, y: 3pt), raw(lines, block: true))

// Shrinks what is too large for the page, by its type size so that it can still break across pages.
#let fit(height: none, body) = layout(size => {
  let natural = measure(body)
  let ratio = calc.min(size.width / natural.width, if height == none { 1 } else { height / natural.height })
  if ratio < 1 { text(0.99em * ratio, body) } else { body }
})

// Typst sets a cell three times to size it, so an even table is given its sizes. Its widths are
// estimates, and a cell may reach into its neighbour's padding rather than wrap.
#let slack(side) = (left: if side == left { 0.6em } else { -2em }, right: if side == right { 0.6em } else { -2em })
#let data-table(blank, even, sides, ..arguments) = align(center, table(
  align: sides.map(side => side + horizon),
  rows: if not even { auto } else if blank { (1.9em, 2.4em) } else { 1.6em },
  inset: if even { sides.map(slack) } else { (x: 0.55em, y: if blank { 0.85em } else { 0.45em }) },
  stroke: if blank { rule },
  ..if not blank { (table.hline(y: 0, stroke: 0.8pt), table.hline(y: 1, stroke: rule)) },
  ..arguments,
  ..if not blank { (table.hline(stroke: 0.8pt),) },
))
