"""One hand-in as a list of plain files, whether it came as a file, a folder or a zip."""
