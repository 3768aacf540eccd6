"""Hold the guesses to real tables: python scripts/check_guesses.py FOLDER

FOLDER holds the tables and an expected.json, a list of {"file": name, "target": column name, position or null}.
Prints what is guessed for each table, and fails if a target differs or an id becomes a feature.
"""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from datasets import Needs, Table, TableError, make_dataset, read_table


def outcome(table: Table, needs: Needs) -> str:
    try:
        data = make_dataset(table, needs)
    except TableError as error:
        return f"refused: {error}"
    kind = f"{len(data.classes)} classes" if data.classes else "a number"
    target = f"{data.target} ({kind}) from " if data.target else ""
    return target + ", ".join(data.features) + "".join(f"\n{'':14}{note}" for note in data.notes)


def fault(table: Table, expected: str | int | None) -> str | None:
    """A table with no target is only asked to serve an unsupervised lesson."""
    data = make_dataset(table, Needs("none" if expected is None else "either", features=0))
    wanted = table.frame.columns[expected] if isinstance(expected, int) else expected
    if data.target != wanted:
        return f"the target is {data.target}, not {wanted}"
    counters = [name for name in data.sources if table.frame[name].dtype == float and counts_rows(table, name)]
    return f"{counters[0]} is a row number" if counters else None


def counts_rows(table: Table, name: str) -> bool:
    return bool(table.frame[name].diff().iloc[1:].eq(1).all())


def main(folder: Path) -> int:
    cases = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    faults = []
    for case in cases:
        table = read_table((folder / case["file"]).read_bytes(), case["file"])
        print(case["file"])
        for task in ("either", "classes", "numbers", "none"):
            text = outcome(table, Needs(task))
            print(f"  {task:10}{text if task == 'either' else text.splitlines()[0]}")
        if why := fault(table, case["target"]):
            faults.append(f"{case['file']}: {why}")
    print("", *faults, f"{len(cases) - len(faults)} of {len(cases)} tables guessed right", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
