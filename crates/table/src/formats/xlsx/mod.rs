//! A sheet of a workbook as text, so that its titles, header and cells are read as any others.

mod number_format;
mod rows;

use std::io::{BufReader, Read};

use calamine::{
    DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxFormulaMetadata,
};
use foldhash::HashSet;

use self::rows::{RowWriter, SpooledRows};
use crate::chunks::Text;
use crate::header::Expected;
use crate::sheet::Sheet;
use crate::source::Source;
use crate::{Stray, TableError, cell};

type Workbook = Xlsx<BufReader<Source>>;

/// The serial number of 10000-01-01.
const END_OF_DATES: f64 = 2_958_466.0;

/// A cell whose value the workbook does not determine. It is an error only if its column is read.
struct InvalidCell {
    column: usize,
    expected: &'static str,
    found: Stray,
}

impl InvalidCell {
    fn new((row, column): (u32, u32), expected: &'static str, found: &str) -> Self {
        let found = Stray::new(row as usize + 1, found.as_bytes());
        Self { column: column as usize, expected, found }
    }
}

struct SheetCells {
    rows: SpooledRows,
    invalid: Vec<InvalidCell>,
    /// The columns that store a number with a fraction.
    fractional_columns: HashSet<usize>,
}

fn damaged(reason: impl ToString) -> TableError {
    TableError::damaged("workbook or zip file", reason)
}

impl Sheet {
    pub fn of_workbook(
        source: Source,
        name: Option<&str>,
        expected: &Expected,
    ) -> Result<Self, TableError> {
        let mut workbook = Xlsx::new(BufReader::new(source.clone())).map_err(damaged)?;
        let sheets = workbook.sheets_metadata().iter().filter(|s| s.typ == SheetType::WorkSheet);
        let chosen = sheets.clone().find(|sheet| match name {
            Some(name) => cell::folded(name) == cell::folded(&sheet.name),
            None => sheet.visible == SheetVisible::Visible,
        });
        let sheets = Vec::from_iter(sheets.map(|sheet| sheet.name.clone()));
        let is_one_of_several = sheets.len() > 1;
        let unknown = TableError::UnknownSheet { name: name.unwrap_or_default().into(), sheets };
        let name = chosen.ok_or(unknown)?.name.clone();

        let SheetCells { mut rows, mut invalid, fractional_columns } =
            read_cells(&mut workbook, &name, &source)?;
        // Listing the merges parses the sheet again, which a search of its bytes usually avoids.
        let mut merges = match search_xml(&source, b"mergeCell")? {
            true => workbook.merge_cells_by_sheet_name(&name).map_err(damaged)?,
            false => Vec::new(),
        };
        let parse_text = |text| Self::of_text(Text::new(text, None)?, Some(b','), expected);
        let mut sheet = parse_text(rows.write_text(&[])?.0)?;

        // A merged title is not repeated, because it would then look like a header.
        let top_row_count = rows.count_rows(sheet.top.last_line);
        merges.retain(|merge| merge.start.0 as usize >= top_row_count);
        if !merges.is_empty() {
            merges.sort_unstable_by_key(|merge| merge.start);
            let (text, covered) = rows.write_text(&merges)?;
            sheet = parse_text(text)?;
            invalid.extend(covered.into_iter().filter(|cell| !sheet.looks_blank(cell.column)));
        }
        let first_line = top_row_count + usize::from(!sheet.has_header());
        for InvalidCell { column, expected, found } in invalid {
            if found.line >= first_line {
                sheet.invalid_cells.entry(column).or_insert((expected, found));
            }
        }
        let name = is_one_of_several.then_some(name);
        Ok(Self { stored_numbers: fractional_columns, name, ..sheet })
    }
}

fn read_cells(
    workbook: &mut Workbook,
    name: &str,
    source: &Source,
) -> Result<SheetCells, TableError> {
    const EXPECTED_RESULT: &str = "a formula with a cached value (recalculate and save the workbook in a spreadsheet program)";
    let cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let numbers_with_text = number_format::find_numbers_with_text(cells).map_err(damaged)?;
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut rows, mut invalid) = (RowWriter::new(), Vec::new());
    let mut fractional_columns = HashSet::default();
    // `None` once a formula has a cached value other than 0.
    let mut zero_formulas = Some(Vec::new());
    while let Some(mut cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
        if let DataRef::DateTime(time) = cell.value
            && numbers_with_text.contains(&cell.pos)
        {
            cell.value = DataRef::Float(time.as_f64());
        }
        let mut text = format_value(&cell.value);
        let reject_formula = |formula: &XlsxFormulaMetadata| {
            use XlsxFormulaMetadata::{Normal, Shared};
            let (Normal { formula } | Shared { formula, .. }) = formula else {
                return InvalidCell::new(cell.pos, EXPECTED_RESULT, "=");
            };
            InvalidCell::new(cell.pos, EXPECTED_RESULT, &format!("={formula}"))
        };
        match (&cell.formula, &cell.value) {
            (None, _) => {}
            (Some(formula), DataRef::Empty) => {
                invalid.push(reject_formula(formula));
                text = "#N/A".into();
            }
            (Some(formula), _) if matches!(&*text, "0" | "00:00:00") => {
                zero_formulas.iter_mut().for_each(|cells| cells.push(reject_formula(formula)));
            }
            (Some(_), _) => zero_formulas = None,
        }
        match cell.value {
            // Excel has no dates before 1900, and the libraries that write them differ by a day.
            DataRef::DateTime(time)
                if time.is_datetime() && !(0.0..END_OF_DATES).contains(&time.as_f64()) =>
            {
                let expected = "a date from 1900 to 9999 (store other dates as text)";
                invalid.push(InvalidCell::new(cell.pos, expected, &time.as_f64().to_string()));
            }
            DataRef::Float(_) | DataRef::DateTime(_) if text.contains('.') => {
                fractional_columns.insert(column);
            }
            _ => {}
        }
        rows.add_cell(row, column, text)?;
    }
    // XlsxWriter caches 0 for every formula, and asks the spreadsheet program to recalculate.
    if let Some(zero_formulas) = zero_formulas.filter(|cells| !cells.is_empty())
        && search_xml(source, b"fullCalcOnLoad=\"1\"")?
    {
        invalid.extend(zero_formulas);
    }
    Ok(SheetCells { rows: rows.finish()?, invalid, fractional_columns })
}

/// Whether any XML part of the workbook contains `needle`.
fn search_xml(source: &Source, needle: &[u8]) -> Result<bool, TableError> {
    let mut archive = zip::ZipArchive::new(BufReader::new(source.clone())).map_err(damaged)?;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        if !part.name_raw().ends_with(b".xml") {
            continue;
        }
        let mut window = Vec::new();
        while part.by_ref().take(1 << 16).read_to_end(&mut window).map_err(damaged)? > 0 {
            if memchr::memmem::find(&window, needle).is_some() {
                return Ok(true);
            }
            window.drain(..window.len().saturating_sub(needle.len()));
        }
    }
    Ok(false)
}

fn format_value(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Error(_) => "#N/A".into(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::DateTime(time) if time.is_duration() => (time.as_f64() * 86_400.0).to_string(),
        DataRef::DateTime(time) if (0.0..END_OF_DATES).contains(&time.as_f64()) => {
            format_date(time)
        }
        DataRef::DateTime(_) => "#N/A".into(),
    }
}

fn format_date(time: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, millisecond) = time.to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    let clock = format!("{hour:02}:{minute:02}:{second:02}");
    match time.as_f64() {
        0.0..1.0 => clock,
        serial if serial.fract() == 0.0 => date,
        _ if millisecond == 0 => format!("{date} {clock}"),
        _ => format!("{date} {clock}.{millisecond:03}"),
    }
}
