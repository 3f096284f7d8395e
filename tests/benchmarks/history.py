"""An audit file of years: the longest run of the stored sample, over and over."""

from datetime import timedelta
from pathlib import Path

from msgspec.structs import replace

from runbooks.journal import lines

SAMPLE = Path(__file__).parents[1] / "runbooks" / "journal" / "audit-v1.jsonl"


def write_history(path, runs):
    records = map(lines.decode, SAMPLE.read_bytes().splitlines())
    model = [record for record in records if record and record.run == "a1b2c3d4"]
    prev = ""
    with path.open("wb") as file:
        for number in range(runs):
            earlier = timedelta(hours=6 * (runs - number))
            for each in model:
                unsealed = replace(
                    each, run=f"{number:08x}", time=each.time - earlier, prev=prev, hash=""
                )
                record, line = lines.seal(unsealed)
                file.write(line)
                prev = record.hash
    path.chmod(0o600)
