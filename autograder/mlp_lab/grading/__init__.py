"""From one upload to its findings, the level of each function, and Otter's score."""
