"""What the course platforms give and take: downloads, gradebooks and feedback in bulk."""
