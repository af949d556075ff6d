// How the PDF looks. The layout assumes lines of 17 cm in 11 pt type.

#let fonts = ("New Computer Modern", "New Computer Modern Math", "Libertinus Serif", "Noto Sans SC", "Noto Sans")
#let rule = 0.5pt + luma(90)

#let document-style(footer, page-word, body) = {
  set page(paper: "a4", margin: (x: 2cm, top: 2cm, bottom: 2.4cm), footer: context {
    set text(9pt)
    [#footer #h(1fr) #page-word #counter(page).display()]
  })
  set text(11pt, font: fonts, overhang: false)
  set par(spacing: 1.1em)
  show math.equation.where(block: true): set par(leading: 0.8em)
  set math.mat(row-gap: 0.45em, column-gap: 0.9em)
  show math.equation: set text(font: ("New Computer Modern Math", ..fonts))
  show math.equation.where(block: true): set block(breakable: true, inset: (left: 1.2em))
  show math.equation.where(block: true): set align(left)
  show heading: set text(12.5pt)
  show heading: set block(above: 1.9em, below: 0.9em)
  body
}

// Pushes the neighbouring lines apart to make way for a fraction or a matrix.
#let tall(formula) = box(text(top-edge: "bounds", bottom-edge: "bounds", formula))
#let reason(words) = box(text(10pt, font: fonts, fill: luma(70), words))
#let exercise(title, points) = heading[#title #h(1fr) #box(text(10pt, weight: "regular")[(#points)])]
#let blank(prompt) = [#prompt #box(width: 1fr, stroke: (bottom: rule), baseline: 2pt)]
#let blanks(columns, ..prompts) = grid(
  columns: columns, column-gutter: 1.5em, row-gutter: 1.9em, align: bottom, ..prompts.pos().map(blank),
)
#let answer(body) = block(width: 100%, fill: luma(238), inset: 7pt, radius: 2pt, body)

// Shrinks what is too large for the page, by its type size so that it can still break across pages.
#let fit(height: none, body) = layout(size => {
  let natural = measure(body)
  let ratio = calc.min(size.width / natural.width, if height == none { 1 } else { height / natural.height })
  if ratio < 1 { text(0.99em * ratio, body) } else { body }
})

#let data-table(blank, ..arguments) = align(center, if blank {
  table(stroke: rule, inset: (x: 0.5em, y: 0.85em), ..arguments)
} else {
  table(
    stroke: (_, y) => if y == 0 { (top: 0.8pt, bottom: rule) },
    inset: (x: 0.55em, y: 0.45em),
    ..arguments,
    table.hline(stroke: 0.8pt),
  )
})
