"""Every use of Otter by the grader: test files, results, the plugin and the container."""
