// Typst's cache tells content apart by its place in the source. All that passes through this one call
// has the same place, so what one variant has set is reused by the next.

#import "style.typ"
#let typeset(source) = eval(source, mode: "markup", scope: dictionary(style))
