"""A real handout, open in a real kernel."""

import nbformat
from handouts import unpacked
from jupyter_client.manager import start_new_kernel
from mlp_lab.lab.loading import load
from mlp_lab.lab.solution import edited


class Kernel:
    def __init__(self, folder, lab, lang="en", cwd=None):
        self.folder, self.lab = unpacked(folder, lab, lang), load(lab)
        self.manager, self.client = start_new_kernel(cwd=str(cwd or folder))
        self.set_up = self.cell_with("Notebook()")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)

    def run(self, *cells):
        """What the last cell shows."""
        for cell in cells:
            messages = []
            self.client.execute_interactive(cell, output_hook=messages.append, timeout=120)
        shown = [message["content"] for message in messages]
        return "".join(
            each.get("text", "")
            + each.get("data", {}).get("text/plain", "")
            + "\n".join(each.get("traceback", ()))
            for each in shown
        )

    def start(self, *before, **edits):
        """A fresh notebook that holds the reference, with these edits."""
        solution = edited(self.lab.solution, edits)
        quick = "import gc; gc.freeze()"  # or each %reset goes through all that is imported
        self.run(quick, "%reset -f in", "%reset -f", self.set_up, *before, solution)

    def check(self, question):
        return self.run(f"grader.check({question!r})")

    def cell_with(self, text):
        notebook = nbformat.read(self.folder / f"{self.lab.module}.ipynb", 4)
        return next(cell.source for cell in notebook.cells if text in cell.source)
