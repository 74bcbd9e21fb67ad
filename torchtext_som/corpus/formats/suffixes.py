"""What a file's name says of its format."""

from pathlib import Path

HTML = {".html", ".htm", ".xhtml"}
OFFICE = {".pdf", ".docx"}
PAGES = {".md", ".markdown", ".rst", ".xml", ".eml", *HTML, *OFFICE}  # always one document a file
PLAIN = {".txt", ".text", ""}
JSON = {".json", ".jsonl", ".ndjson"}
DELIMITED = {".csv", ".tsv", ".tab"}
RECORDS = {".ris", ".bib", ".bibtex", ".nbib", ".ciw", ".mbox", ".mbx"}
TABLES = {".parquet", ".xlsx", ".xlsm", ".xls", ".ods", *JSON, *DELIMITED, *RECORDS}


def suffix_of(path: Path) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    return "" if suffix[1:].isdecimal() else suffix
