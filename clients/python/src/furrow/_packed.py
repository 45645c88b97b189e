"""Writes and reads the packed columns of proto/furrow/v1/columns.proto."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from google.protobuf import descriptor_pool
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.internal import builder

from furrow._cells import Converter, to_number, to_whole, to_wholes
from furrow._column import Array, Column, Lines, joined, repeated
from furrow.v1 import columns_pb2

_DOUBLE = np.dtype("<f8")
_FIXED32 = np.dtype("<u4")
_ABSENT = np.array(math.nan, _DOUBLE).tobytes()


def _twin_messages() -> dict[str, Any]:
    """The file's messages, but with `bytes` for each list of doubles or fixed32.

    On the wire the two are the same. NumPy reads and writes bytes at once, where protobuf would
    make a Python object of each number.
    """
    file = FileDescriptorProto.FromString(columns_pb2.DESCRIPTOR.serialized_pb)
    own = {f".{file.package}.{message.name}" for message in file.message_type}
    for field in (field for message in file.message_type for field in message.field):
        is_fixed = field.type in (field.TYPE_DOUBLE, field.TYPE_FIXED32)
        if is_fixed and field.label == field.LABEL_REPEATED:
            field.type = FieldDescriptorProto.TYPE_BYTES
            field.label = FieldDescriptorProto.LABEL_OPTIONAL
        elif field.type_name in own:
            field.type_name = field.type_name.replace(file.package, "furrow.packed")
    file.name, file.package = "furrow/packed/columns.proto", "furrow.packed"
    descriptor = descriptor_pool.Default().AddSerializedFile(file.SerializeToString())
    messages: dict[str, Any] = {}
    builder.BuildTopDescriptorsAndMessages(descriptor, __name__, messages)
    return messages


_TWINS = _twin_messages()
Request = _TWINS["ColumnsRequest"]
Reply = _TWINS["ColumnsResponse"]


def pack_wholes(wholes: Lines) -> bytes:
    return wholes.astype(_FIXED32).tobytes()


def wholes_in(packed: bytes) -> Lines:
    return np.frombuffer(packed, _FIXED32).astype(np.intp)


def pack(name: str, column: Column, converter: Converter, columns: Any) -> int:
    """Adds what the converter gave to a message's `columns`. Returns its longest text's length."""
    column = column.compact()
    if converter in (to_number, to_whole):
        if isinstance(column.values, list):
            # The text "nan" is no way of being absent. This way the service refuses it.
            column = Column(
                [math.inf if one != one else one for one in column.values], column.codes
            )
        columns.add(name=name, numbers=column.numbers().astype(_DOUBLE, copy=False).tobytes())
        return 0
    if converter is to_wholes:
        column = column.map(lambda wholes: " ".join(map(str, wholes)))
    texts = [text or "" for text in column.values]
    indexes = b"" if column.codes is None else pack_wholes(column.codes)
    columns.add(name=name, texts=texts, text_indexes=indexes)
    return max(map(len, texts), default=0)


class Unpacker:
    """Reads the same list of columns in several replies as one, a column at a time."""

    def __init__(self, lists: Iterable[Iterable[Any]], sizes: Sequence[int]) -> None:
        self._parts = [
            ({column.name: column for column in columns}, size)
            for columns, size in zip(lists, sizes, strict=True)
        ]
        self._size = sum(sizes)
        # A reply leaves out a column that none of its rows has.
        self.names = {name for columns, _ in self._parts for name in columns}
        self.absent = repeated(None, self._size)

    def numbers(self, names: Sequence[str], lists: Sequence[str] = ("numbers",)) -> Array:
        """A row for each of the `lists` of the first column, then of the second, and so on."""
        parts = [
            getattr(columns[name], one) if name in columns else _ABSENT * size
            for name in names
            for one in lists
            for columns, size in self._parts
        ]
        # Unlike bytes, a bytearray gives an array that the caller may write to.
        return np.ndarray((len(names) * len(lists), self._size), _DOUBLE, bytearray().join(parts))

    def texts(self, name: str) -> Column:
        parts = [
            _texts_in(columns[name]) if name in columns else repeated(None, size)
            for columns, size in self._parts
        ]
        return joined(parts)


def _texts_in(column: Any) -> Column:
    indexes = column.text_indexes
    return Column([text or None for text in column.texts], wholes_in(indexes) if indexes else None)
