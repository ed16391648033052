"""python -m calboost."""

import sys

from calboost.cli import main

sys.exit(main())
