"""Word and PowerPoint, which share their packaging, their equations and the names of paragraphs, runs and tables."""
