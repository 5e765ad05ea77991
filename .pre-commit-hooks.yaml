- id: thc-migrate
  name: thc-migrate
  description: Fails when a tree uses TH, THC or another name that PyTorch or CUDA has removed.
  # It reads tokens only, so it needs no CUDA or PyTorch, and takes a moment.
  entry: thc-migrate scan --quick .
  language: system
  files: \.(c|cc|cpp|cxx|cu|cuh|h|hpp)$
  pass_filenames: false
