"""Usage: read-trace.py FILE.  Checks a trace's form, and prints each process's category, name, events and total amount."""

import json
import sys
from collections import Counter, defaultdict

with open(sys.argv[1], encoding="utf-8") as file:
    trace = json.load(file)
events = trace["traceEvents"]
processes = {event["pid"]: event["args"]["name"] for event in events if event["name"] == "process_name"}
labelled = {event["tid"] for event in events if event["name"] == "thread_name"}
counts, amounts, tracks = Counter(), Counter(), defaultdict(list)
for event in events:
    if event["ph"] == "X":
        assert event["tid"] in labelled and event["ts"] >= 0 and event["dur"] >= 0, event
        key = processes[event["pid"]], event["cat"], event["name"]
        counts[key] += 1
        amounts[key] += sum(event["args"].values())
        start = round(event["ts"] * 1000)
        tracks[event["tid"]].append((start, -start - round(event["dur"] * 1000)))
# Perfetto drops a slice that straddles the end of another on its track.
for slices in tracks.values():
    open_ends = []
    for start, negated_end in sorted(slices):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        assert not open_ends or -negated_end <= open_ends[-1], f"the slice at {start} ns does not nest"
        open_ends.append(-negated_end)
for key in sorted(counts):
    print(*key, f"{counts[key]} events", amounts[key], sep="|")
print("dropped", trace["otherData"]["dropped events"])
