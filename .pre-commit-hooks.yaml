- id: workbook-check
  name: workbook check
  description: Finds slips in the arithmetic of a book's source files.
  entry: workbook check
  language: python
  files: (?i)\.(md|markdown|mdx|mdown|mkd|rmd|rmarkdown|qmd|myst|ipynb|tex|ltx|rnw|txt|rst|ptx|cnxml|adoc|asciidoc|org)$
  # One process sees every file, so that a chapter which another includes is reported once.
  require_serial: true
