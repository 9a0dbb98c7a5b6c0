"""Start the engine that this zip carries."""

import sys
from pathlib import Path

if __name__ == "__main__":
    source = Path(__file__).resolve().parent
    sys.path.insert(0, str(source / "files" / "mlp_lab_grader"))
    from mlp_lab.startup import tune

    tune()
    from mlp_lab.otter.container import main

    main(source.parent)
