"""Looks through an XLSX file before calamine does, for its size and for what calamine does not report."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from app.tables import limits
from app.tables.archive import unpacked_size
from app.tables.sheet import Markup, Place, Unreadable

WORKBOOK, RELATIONS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
PREFIX = rb"<(?:|\w{1,20}:)"
ADDRESSED = PREFIX + rb"c\s(?:[^<>]*?\s)??r\s*=\s*[\"']([A-Za-z]{1,7})([0-9]{1,10})"
CELL_ADDRESS = re.compile(ADDRESSED + rb"[^<>]*+(?<!/)>(?!</)")  # an empty cell is <c/> or <c></c>
UNADDRESSED_CELL = re.compile(PREFIX + rb"c(?:>|\s(?!r=|[^<>]*?\sr=))")
ROW_NUMBER = re.compile(PREFIX + rb"row\s[^<>]*?\br\s*=\s*[\"']([0-9]{1,10})")
HIDDEN_ROW = re.compile(PREFIX + rb"row(?=\s[^<>]*?\bhidden=[\"'][1t])[^<>]*?\sr=[\"']([0-9]{1,10})[^<>]*+(?<!/)>")
CORNER = rb"([A-Z]{1,3})([1-9][0-9]{0,6})"
MERGE = re.compile(PREFIX + rb"mergeCell\s+ref=[\"']" + CORNER + b":" + CORNER)
ROW_START = re.compile(PREFIX + rb"row[\s/>]")
STRING_START = re.compile(PREFIX + rb"si[\s/>]")
STRING_USE = re.compile(rb"t=[\"']s[\"'][^<>]{0,200}>\s*" + PREFIX + rb"v>([0-9]{1,9})")
STRING_COUNT = re.compile(rb"uniqueCount\s*=\s*[\"']\+?([0-9]{1,30})")
FORMULA_BODY = PREFIX + rb"f\b[^<>]*+(?:(?<=/)>|>[^<]*+</[\w:]+>)\s*+"
FORMULA = ADDRESSED + rb"([^<>]*+)>\s*+" + FORMULA_BODY
WITH_NO_VALUE = re.compile(FORMULA + rb"(?!" + PREFIX + rb"(?:v[^<>]*>[^<]|is>))")
WITH_ZERO = re.compile(FORMULA + PREFIX + rb"v>0<")
WITH_RESULT = re.compile(FORMULA_BODY + PREFIX + rb"v[^<>]*>(?!0?<)")
AWAITS_CALCULATION = re.compile(rb"fullCalcOnLoad=[\"'][1t]")
CHUNK = 4 * limits.MEGABYTE


def survey(archive: zipfile.ZipFile) -> dict[str, Markup]:
    """Calamine lays a sheet out as a full rectangle and copies shared strings, so both are measured first."""
    size = unpacked_size(archive)
    lengths = string_lengths(archive)
    scans = {}
    zeros_are_suspect = bool(AWAITS_CALCULATION.search(archive.read(WORKBOOK)))
    for member in archive.infolist():
        scan = scans[member.filename.lower()] = Scan(zeros_are_suspect)
        for xml in pieces(archive, member):
            scan.include(xml)
            size += sum(lengths.get(int(index), 0) for index in STRING_USE.findall(xml))
            limits.UNPACKED_MEGABYTES.check(size / limits.MEGABYTE)
    if not any(scan.has_results for scan in scans.values()):
        # A program that cannot calculate formulas writes 0 for each, and asks the spreadsheet to do it.
        for scan in scans.values():
            scan.markup.uncalculated += scan.zeros
    return {name: scans[path].markup for name, path in sheet_paths(archive) if path in scans}


def string_lengths(archive: zipfile.ZipFile) -> dict[int, int]:
    lengths: dict[int, int] = {}
    for name in archive.namelist():
        if name.lower().endswith("sharedstrings.xml"):
            head, *strings = STRING_START.split(archive.read(name))
            # Calamine reserves room for as many strings as are declared.
            if any(int(count) > limits.UNPACKED_BYTES // 10 for count in STRING_COUNT.findall(head)):
                raise Unreadable
            lengths = lengths or dict(enumerate(map(len, strings)))
    return lengths


def sheet_paths(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    relations = ElementTree.fromstring(archive.read(RELATIONS))
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    for sheet in ElementTree.fromstring(archive.read(WORKBOOK)).iterfind("{*}sheets/{*}sheet"):
        relation = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        path = posixpath.join("/xl", targets.get(relation, ""))
        yield sheet.get("name", ""), path.lstrip("/").lower()


def pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's bytes, cut between rows. Reading to the end also proves that its declared size is true."""
    with archive.open(member) as stream:
        rest = b""
        while chunk := stream.read(CHUNK):
            whole, end, rest = (rest + chunk).rpartition(b"row>")
            yield whole + end
        yield rest


class Scan:
    """One member of the archive, with the rectangle that its filled cells span."""

    def __init__(self, zeros_are_suspect: bool) -> None:
        self.rows = self.columns = self.rows_seen = 0
        self.markup = Markup()
        self.zeros: list[Place] = []
        self.has_results = not zeros_are_suspect

    def include(self, xml: bytes) -> None:
        self.measure(xml)
        if b"hidden=" in xml:
            self.markup.hidden += map(int, HIDDEN_ROW.findall(xml))
        if b"mergeCell" in xml:
            for left, top, right, bottom in MERGE.findall(xml):
                self.markup.merges.append((place_of(left, top), place_of(right, bottom)))
        if re.search(rb"f[ >]", xml):
            self.find_uncalculated(xml)
        limits.check_cells(len(self.markup.merges) + len(self.markup.uncalculated) + len(self.zeros))

    def measure(self, xml: bytes) -> None:
        addresses = CELL_ADDRESS.findall(xml)
        heights = [int(row) for row in {row for _, row in addresses}]
        widths = [column_number(letters) for letters in {letters for letters, _ in addresses}]
        if UNADDRESSED_CELL.search(xml):
            rows = ROW_START.split(xml)
            self.rows_seen += len(rows) - 1
            heights += [self.rows_seen, *map(int, ROW_NUMBER.findall(xml))]
            widths += [len(UNADDRESSED_CELL.findall(row)) for row in rows]
        self.rows = max([self.rows, *heights])
        self.columns = max([self.columns, *widths])
        limits.check_extent(self.rows, self.columns)

    def find_uncalculated(self, xml: bytes) -> None:
        self.markup.uncalculated += formula_places(WITH_NO_VALUE, xml)
        self.has_results = self.has_results or bool(WITH_RESULT.search(xml))
        if not self.has_results:
            self.zeros += formula_places(WITH_ZERO, xml)


def formula_places(pattern: re.Pattern[bytes], xml: bytes) -> Iterator[Place]:
    for letters, row, attributes in pattern.findall(xml):
        if b'"str"' not in attributes:  # An empty string is a result.
            yield place_of(letters, row)


def place_of(letters: bytes, row: bytes) -> Place:
    return int(row) - 1, column_number(letters) - 1


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number
