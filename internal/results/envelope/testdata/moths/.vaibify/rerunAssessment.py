#!/usr/bin/env python3
# vaibify-comparison-policy: comparison-v1
DICT_ASSESSMENT_PLAN = json.loads('{\n "iPlanSchemaVersion": 1,\n "listCarriedPaths": [\n  "AI_USAGE.md"\n ],\n "listSteps": [\n  {\n   "sStepLabel": "A01",\n   "sStepDirectory": "Tally",\n   "listDataInvocations": [\n    "A01.data.1"\n   ],\n   "listPlotInvocations": [],\n   "dictTestGroups": {},\n   "listOutputs": [\n    {\n     "sPath": "Tally/sum.json",\n     "sSection": "data",\n     "sKind": "data"\n    }\n   ]\n  }\n ]\n}')
