# A changed chapter is no paper, so no file names are passed: `args` names the main file.
- id: boundcheck
  name: boundcheck
  description: Check the statements of a paper, and the steps of its proofs.
  entry: boundcheck check
  args: [main.tex]
  language: python
  files: \.(tex|sty|cls)$
  pass_filenames: false
