"""The output folder, and the files in it that belong to no one paper."""
