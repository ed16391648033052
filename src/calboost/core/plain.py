"""The type of what JSON or YAML holds, whose shape only its reader knows."""

from typing import Any

Plain = dict[str, Any]
