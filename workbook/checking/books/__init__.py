"""What checking a whole book needs: its LaTeX project, its settings and its baseline."""
