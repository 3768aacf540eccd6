"""How large a table may be."""

from ..table import Message, TableError

MEGABYTE = 2**20
MAX_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000
MAX_LINES = 3 * MAX_ROWS  # Blank lines and comments take time too.

SPARE_ROWS = 200
SPARE_COLUMNS = 2


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise TableError(Message("The file is larger than the limit of {limit} MB.", limit=MAX_BYTES // MEGABYTE))


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise TableError(Message("The table has more columns than the limit of {limit}.", limit=f"{MAX_COLUMNS:,}"))
    if rows > MAX_ROWS:
        raise TableError(Message("The table has more rows than the limit of {limit}.", limit=f"{MAX_ROWS:,}"))
    if rows * columns > MAX_CELLS:
        raise TableError(Message("The table has more cells than the limit of {limit}.", limit=f"{MAX_CELLS:,}"))


def check_lines(lines: int) -> None:
    if lines > MAX_LINES:
        raise TableError(Message("The file has more lines than the limit of {limit}.", limit=f"{MAX_LINES:,}"))


def check_raw_size(rows: int, columns: int) -> None:
    """Stop early, while titles and the empty columns of outer separators are still counted in."""
    check_size(max(rows - SPARE_ROWS, 0), max(columns - SPARE_COLUMNS, 1))


def check_unpacked(size: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if size > limit:
        raise TableError(
            Message(
                "The workbook unpacks to more than {limit} MB, the limit for its size. Save the sheet as CSV.",
                limit=limit // MEGABYTE,
            )
        )
