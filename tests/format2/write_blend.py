"""How blend/ was made, with calboost 34b1a4d installed. Never run it again."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).parent
CONFIG = {
    "datasets": {"t": {"path": "table.csv", "label": "left", "positive": "Yes"}},
    "methods": ["calibrated_blend"],
    "costs": [2],
    "gaps": "keep",
    "balance": "none",
    "class_balancing": False,
    "repeats": 2,
}

with TemporaryDirectory() as folder:
    shutil.copy(HERE / "project/table.csv", folder)
    Path(folder, "config.yaml").write_text(json.dumps(CONFIG, indent=1) + "\n")
    command = [sys.executable, "-m", "calboost", "run", "update_reference"]
    subprocess.run(command, cwd=folder, check=True)
    shutil.copytree(Path(folder, "data/reference"), HERE / "blend/data/reference")
    shutil.copy(Path(folder, "config.yaml"), HERE / "blend")
