"""The parts of questions and workings that several kinds share."""
