"""Sums the counts. An argument is added to the sum, as rounding on another machine might."""

import json
import sys

total = sum(float(word) for word in open("../counts.txt").read().split() + sys.argv[1:])
with open("total.json", "w") as out:
    print(json.dumps({"total": total}), file=out)
