"""All that an owner has stored."""

from furrow._connection import Connection, deadline_in
from furrow._errors import FurrowWarning, warn
from furrow.v1.owner_service_pb2 import EraseOwnerRequest, EraseOwnerResponse


class Owners:
    """`client.owners`. docs/reference/erasure.md says what an erasure reaches."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def erase(
        self, owner: str, *, confirm: str, timeout: float | None = None
    ) -> EraseOwnerResponse:
        """Removes its models, datasets, fleets, jobs and history for good, and counts them.

        `confirm` is the owner's name once more. Only `timeout` limits the wait. After an error,
        call again.
        """
        erased = self._connection.call(
            "OwnerService/EraseOwner",
            EraseOwnerRequest(owner=owner, confirm=confirm),
            EraseOwnerResponse,
            deadline=deadline_in(timeout),
            repeatable=False,
            lengthy=True,
        )
        for note in erased.notes:
            warn(FurrowWarning(note))
        return erased
