"""Writes the ORC files that the tests read, with Apache's C++ writer: generate.py"""

import datetime
import decimal
from pathlib import Path

import pyarrow as pa
from pyarrow import orc

ROWS = range(3000)
table = pa.table({
    "id": pa.array(ROWS, pa.int64()),
    "patched": pa.array([10**12 if i % 97 == 0 else i * 7919 % 100 - 50 for i in ROWS], pa.int64()),
    "flag": pa.array([None if i % 5 == 0 else i % 3 == 0 for i in ROWS]),
    "colour": pa.array([["red", "", None, "blue"][i % 4] for i in ROWS]),
    "half": pa.array([i % 9 / 2 for i in ROWS]),
    "price": pa.array([decimal.Decimal(i % 7 - 3) * 10**20 + decimal.Decimal("0.25") for i in ROWS], pa.decimal128(30, 2)),
    "at": pa.array([datetime.datetime(1969, 12, 31, 23, 59, 50, 250000) + datetime.timedelta(seconds=2 * i) for i in ROWS]),
    "nested": pa.array([None if i % 7 == 0 else {"n": [i % 2, None][: i % 3], "m": [(1, "x")]} for i in ROWS],
                       pa.struct([("n", pa.list_(pa.int8())), ("m", pa.map_(pa.int32(), pa.string()))])),
})
folder = Path(__file__).parent
orc.write_table(table, folder / "v11-zlib.orc", file_version="0.11", compression="zlib", stripe_size=1024, batch_size=1000)
orc.write_table(table, folder / "v12-zstd.orc", compression="zstd", dictionary_key_size_threshold=1.0, stripe_size=1024, batch_size=1000)
orc.write_table(table.slice(0, 60), folder / "small.orc", dictionary_key_size_threshold=1.0)
