"""usage: frame_caller.py ADDRESS TASK MODEL CSV

Times `client.predict` of a frame, and answers as a driver does; see drivers/driver.h. It is a
process of its own, since the benchmarks have another package named `furrow`, of messages only.
"""

import sys
import time
import warnings

import pandas as pd

import furrow


def main(address: str, task: str, model: str, path: str) -> None:
    frame = pd.read_csv(path)
    # They are still made and issued, and only not printed.
    warnings.simplefilter("ignore", furrow.FurrowWarning)
    with furrow.Client(address) as client:
        for line in sys.stdin:
            wall, cpu = time.perf_counter(), time.process_time()
            for _ in range(int(line.removeprefix("time "))):
                answers = client.predict(task, frame, model=model)
            seconds = time.perf_counter() - wall, time.process_time() - cpu
            assert len(answers) == len(frame)
            assert answers.select_dtypes("number").notna().any(axis="columns").all()
            print(*seconds, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
