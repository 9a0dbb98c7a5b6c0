"""What the grader and the handouts share. It holds no secret, and imports only itself."""
