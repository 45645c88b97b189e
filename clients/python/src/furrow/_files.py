"""The caller's files: those to read, and those to write."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias

from google.protobuf.message import Message

from furrow._access import FilePath
from furrow._cells import plain, to_text
from furrow._connection import Connection
from furrow.v1.chunk_pb2 import Chunk
from furrow.v1.dataset_pb2 import ReadSettings


class Files:
    """Files, and how to read them. The settings are the flags of docs/reference/files.md.

    Files("mast.csv", map={"T min (F)": "air_temp_min_c:degF"}, set={"latitude": 42.0})

    A header that is mapped to None or "-" is left out.
    """

    def __init__(
        self,
        *paths: FilePath,
        map: Mapping[str, str | None] | None = None,
        set: Mapping[str, Any] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        decimal: Literal["point", "comma"] | None = None,
        sheet: str | None = None,
        mixed: Sequence[str] = (),
        time_zone: str | None = None,
    ) -> None:
        self.paths = [Path(path).expanduser() for path in paths]
        self.settings = ReadSettings(
            map=[
                f"{theirs}={'-' if ours is None else ours}" for theirs, ours in (map or {}).items()
            ],
            set=[f"{name}={_setting(name, value)}" for name, value in (set or {}).items()],
            date_order=date_order,
            decimal=decimal,
            sheet=sheet,
            mixed_columns=[mixed] if isinstance(mixed, str) else mixed,
            time_zone=time_zone,
        )


Paths: TypeAlias = Files | FilePath | Sequence[FilePath] | Iterator[FilePath]


def _setting(name: str, value: Any) -> str:
    items = value if isinstance(value, list | tuple) else [value]
    return ",".join(to_text(name, one) for one in map(plain, items) if one is not None)


def listed(data: Any) -> Any:
    """An iterator, such as a glob's, could not be looked at twice."""
    return list(data) if isinstance(data, Iterator) else data


def files_in(data: object) -> Files | None:
    """None if `data` is rows."""
    if isinstance(data, Files):
        return data
    paths = data if isinstance(data, list | tuple) else [data]
    named = bool(paths) and all(isinstance(path, str | os.PathLike) for path in paths)
    return Files(*paths) if named else None


def check_new(path: FilePath) -> Path:
    target = Path(path).expanduser()
    if target.exists():
        raise FileExistsError(f"{path} exists; remove it first, or choose another name")
    return target


def download(connection: Connection, method: str, request: Message, path: FilePath) -> None:
    """Writes nothing unless the whole file arrives."""
    target = check_new(path)
    chunks = connection.transfer(method, lambda: [request], Chunk)
    with target.open("xb") as file:
        file.writelines(chunk.data for chunk in chunks)
