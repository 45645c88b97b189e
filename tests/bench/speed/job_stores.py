"""Stores whose dataset of logged jobs can be enlarged quickly, and whose writes can be counted."""

import contextlib
import hashlib
import os
import sqlite3
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import Bench

# Copies the first job under random keys, in the rows that streaming each would have left.
COPY_FIRST_JOB = """
INSERT INTO furrow_segments
  WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {jobs})
  SELECT id, n, 1, {random_id}, {random_keys}, '' FROM numbers, furrow_datasets;
UPDATE furrow_segments SET keys_checksum = substr(sha256(row_keys), 1, 8);
INSERT INTO furrow_blobs SELECT table_blob, 0, bytes, checksum
  FROM furrow_segments, (SELECT * FROM furrow_blobs LIMIT 1) AS one WHERE first_row > 0;
INSERT INTO furrow_uploads (dataset_id, request_id, digest)
  SELECT dataset_id, 'none ' || table_blob || table_blob, table_blob || table_blob
  FROM furrow_segments WHERE first_row > 0;
UPDATE furrow_datasets
  SET row_count = {jobs}, upload_count = {jobs}, byte_count = byte_count * {jobs};
"""


class Sqlite:
    name = "SQLite"

    def __init__(self, path: Path) -> None:
        self.url = str(path)

    def _open(self) -> "contextlib.closing[sqlite3.Connection]":
        return contextlib.closing(sqlite3.connect(self.url, timeout=60, isolation_level=None))

    def grow(self, jobs: int) -> None:
        random = {"random_id": "lower(hex(randomblob(16)))", "random_keys": "randomblob(24)"}
        with self._open() as database:
            database.create_function("sha256", 1, lambda data: hashlib.sha256(data).digest())
            database.executescript(
                "PRAGMA cache_size = -400000; BEGIN IMMEDIATE;"
                + COPY_FIRST_JOB.format(jobs=jobs, **random)
                + "COMMIT; PRAGMA wal_checkpoint(TRUNCATE);"
            )

    def stored_bytes(self) -> int:
        with self._open() as database:
            size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            return int(database.execute(size).fetchone()[0])

    @contextlib.contextmanager
    def counting_writes(self, counts: dict[str, int]) -> Iterator[None]:
        """From the write-ahead log (sqlite.org/fileformat.html), kept whole by a reader."""
        with self._open() as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            database.execute("BEGIN")
            database.execute("SELECT * FROM furrow_datasets").fetchall()
            yield
            log = Path(self.url + "-wal").read_bytes()
        frames = range(32, len(log), 24 + struct.unpack_from(">I", log, 8)[0])
        commits = sum(struct.unpack_from(">I", log, frame + 4)[0] > 0 for frame in frames)
        counts.update(transactions=commits, logged_bytes=len(log))


class Postgres:
    name = "PostgreSQL"

    def __init__(self, programs: Path, socket_folder: str) -> None:
        self.url = f"postgresql://farm@/postgres?host={socket_folder}"
        self._psql = [str(programs / "psql"), "-XAtq", "-vON_ERROR_STOP=1", self.url, "-c"]

    def _run(self, sql: str) -> str:
        return subprocess.check_output([*self._psql, sql], text=True)

    def grow(self, jobs: int) -> None:
        keys = "substr(sha256(random()::text::bytea), 1, 24)"
        self._run(
            COPY_FIRST_JOB.format(jobs=jobs, random_id="md5(random()::text)", random_keys=keys)
        )
        self._run("VACUUM ANALYZE")
        self._run("CHECKPOINT")

    def stored_bytes(self) -> int:
        return int(self._run("SELECT pg_database_size('postgres')"))

    def table_bytes(self, like: str) -> int:
        """With their indexes, once the space of deleted rows is free again."""
        self._run("VACUUM")
        tables = f"pg_class WHERE relkind = 'r' AND relname LIKE '{like}'"
        return int(self._run(f"SELECT SUM(pg_total_relation_size(oid)) FROM {tables}"))

    @contextlib.contextmanager
    def counting_writes(self, counts: dict[str, int]) -> Iterator[None]:
        now = "SELECT pg_snapshot_xmax(pg_current_snapshot()), pg_current_wal_lsn() - '0/0'"
        before = self._run(now).split("|")
        yield
        after = self._run(now).split("|")
        transactions, logged = (int(b) - int(a) for a, b in zip(before, after, strict=True))
        counts.update(transactions=transactions, logged_bytes=logged)


@contextlib.contextmanager
def sqlite(bench: Bench) -> Iterator[Sqlite]:
    with tempfile.TemporaryDirectory(dir=bench.folder) as folder:
        yield Sqlite(Path(folder) / "store.db")


@contextlib.contextmanager
def postgres() -> Iterator[Postgres]:
    """With its default settings, on a socket in a folder that only its user can open."""
    programs = Path(subprocess.check_output(["/usr/bin/pg_config", "--bindir"], text=True).strip())
    nobody = 65534
    user: dict[str, Any] = {"user": nobody, "group": nobody} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if user:
            os.chown(folder, nobody, nobody)

        def run(program: str, *words: str) -> None:
            command = [str(programs / program), "-D", f"{folder}/data", *words]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=folder, **user)

        run(
            "initdb",
            "--no-sync",
            "--username=farm",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C",
        )
        run("pg_ctl", "start", "-l", "log", "-o", f"-k {folder} -c listen_addresses=''")
        try:
            yield Postgres(programs, folder)
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
