"""Prints the installed distributions, and which of the markers given as arguments hold."""

import importlib
import importlib.metadata
import json
import sys


def holds(marker):
    for module in ("packaging.markers", "pip._vendor.packaging.markers"):
        try:
            return importlib.import_module(module).Marker(marker).evaluate()
        except Exception:
            continue
    return None


json.dump(
    {
        "installed": [{"name": d.metadata["Name"], "version": d.version} for d in importlib.metadata.distributions()],
        "markers": {marker: holds(marker) for marker in sys.argv[1:]},
    },
    sys.stdout,
)
