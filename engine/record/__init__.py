"""The `.pisti` game record: plain text that a person can type."""

from engine.record.reading import read_record
from engine.record.refusals import IllegalRecord, MalformedRecord, RecordError
from engine.record.writing import write_record

__all__ = ["IllegalRecord", "MalformedRecord", "RecordError", "read_record", "write_record"]
