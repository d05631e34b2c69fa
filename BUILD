exports_files([
    "README.md",
    "buf.yaml",
])
