"""An instructor's own questions."""
