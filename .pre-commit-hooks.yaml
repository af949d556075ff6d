- id: workbook-check
  name: workbook check
  description: Finds slips in the arithmetic of Markdown, LaTeX and text files.
  entry: workbook check
  language: python
  files: (?i)\.(md|markdown|tex|ltx|txt)$
