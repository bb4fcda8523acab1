//! Excel workbooks. They are read a cell at a time, so a stray cell far from the rest costs nothing.

use std::fmt::Display;
use std::io::Cursor;

use calamine::{DataRef, Reader as _, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::{Layout, MAX_INPUT_BYTES, MAX_TITLE_ROWS, Reader, Refusal, Row, Rows, heading, table};

/// The most that a workbook may unpack to. Its shared strings are held in memory.
const MAX_UNPACKED_BYTES: u64 = 4 * MAX_INPUT_BYTES;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// Reads the first visible sheet that has the entries' heading, or else the first that has anything.
pub(super) fn read(reader: &mut Reader<'_>, bytes: &[u8]) -> Result<Layout, Refusal> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(unsound)?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_BYTES.into()) {
        return Err(format!(
            "unpacks to more than {}; save the list as CSV",
            indicatif::HumanBytes(MAX_UNPACKED_BYTES)
        ));
    }
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(unsound)?;
    let shown = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = shown.map(|sheet| sheet.name.clone()).collect();
    let mut sheets = Vec::new();
    for name in names {
        let top: Vec<Row> = rows(&mut workbook, &name)?.take(MAX_TITLE_ROWS).collect::<Result<_, _>>()?;
        let cells = || top.iter().flat_map(Row::filled);
        let is_named = cells().any(|cell| reader.column.is_named(cell));
        let is_headed = cells().any(|cell| heading::rank(cell, reader.kind) == Some(0));
        sheets.extend(top.first().map(|row| ((!is_named, !is_headed), row.line, name)));
    }
    let (.., chosen) = sheets.iter().min_by_key(|(doubt, ..)| *doubt).ok_or_else(|| unsound("it has no cells"))?;
    for (_, line, name) in sheets.iter().filter(|(.., name)| name != chosen) {
        reader.sink.skip(*line, name, "another sheet; save it as a file of its own to read it");
    }
    Ok(Layout { format: "Excel", ..table::read(reader, rows(&mut workbook, chosen)?)? })
}

fn unsound(cause: impl Display) -> Refusal {
    format!("is a zip file, but no Excel workbook that can be read ({cause}); save it as .xlsx, CSV or plain text")
}

fn rows<'a>(workbook: &'a mut Workbook<'_>, sheet: &str) -> Result<Rows<'a>, Refusal> {
    let mut parser = workbook.worksheet_cells_reader(sheet).map_err(unsound)?;
    let cells = std::iter::from_fn(move || parser.next_cell().transpose()).fuse();
    let cells = cells.map(|cell| cell.map(|cell| (cell.get_position(), text(cell.get_value()))).map_err(unsound));
    let mut cells = cells.filter(|cell| !cell.as_ref().is_ok_and(|(_, text)| text.is_empty())).peekable();
    Ok(Box::new(std::iter::from_fn(move || {
        let number = match cells.peek()? {
            Ok(((row, _), _)) => *row,
            Err(refusal) => return Some(Err(refusal.clone())),
        };
        let mut row = Row { line: number as usize + 1, cells: Vec::new() };
        while let Some(Ok(((_, column), text))) =
            cells.next_if(|cell| cell.as_ref().is_ok_and(|((row, _), _)| *row == number))
        {
            row.cells.resize((column as usize).min(super::MAX_COLUMNS), String::new());
            row.cells.push(text);
        }
        Some(Ok(row))
    })))
}

fn text(value: &DataRef<'_>) -> String {
    match value {
        DataRef::DateTime(time) if time.is_datetime() => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, ..) => format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}"),
        },
        value => calamine::Data::from(value.clone()).to_string().trim().to_owned(),
    }
}
