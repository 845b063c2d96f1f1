"""Training comparisons, the two coursework studies, and handout generation."""
