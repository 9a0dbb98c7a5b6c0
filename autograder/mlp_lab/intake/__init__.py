"""From whatever was handed in to the statements worth running. Nothing is run here."""
