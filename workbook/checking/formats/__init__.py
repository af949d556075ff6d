"""A module for each form of report. Each has `render(checked, show_unchecked)`."""
