//! The options that say how a table was saved.

use bosket::data::Notation;
use bosket::table::Dialect;
use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
enum Decimal {
    Point,
    Comma,
}

#[derive(Clone, Copy, ValueEnum)]
enum Dates {
    DayFirst,
    MonthFirst,
}

#[derive(Default, clap::Args)]
pub struct DialectArgs {
    /// The encoding of text, such as gbk or windows-1252 [default: UTF-8, or what a byte-order mark says]
    #[arg(long, value_name = "NAME", help_heading = "File")]
    encoding: Option<String>,
    /// What stands between cells: a character, or tab [default: whichever of , ; tab | fits]
    #[arg(long, value_name = "CHAR", value_parser = separator, help_heading = "File")]
    separator: Option<u8>,
    /// The decimal mark, where numbers such as 1,234 leave it open
    #[arg(long, value_name = "MARK", help_heading = "File")]
    decimal: Option<Decimal>,
    /// How to read dates, where those such as 03/04/2020 leave it open
    #[arg(long, value_name = "ORDER", help_heading = "File")]
    dates: Option<Dates>,
    /// The first of the 100 years that two-digit years denote: with 1930, 30 is 1930 and 29 is 2029
    #[arg(long, value_name = "YEAR", help_heading = "File")]
    #[arg(value_parser = clap::value_parser!(u16).range(1000..=9900))]
    century_start: Option<u16>,
    /// The sheet of a workbook [default: the first]
    #[arg(long, value_name = "NAME", help_heading = "File")]
    sheet: Option<String>,
}

fn separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] => Ok(byte),
        _ => Err("it must be tab, or one ASCII character"),
    }
}

impl DialectArgs {
    pub fn dialect(&self) -> Dialect {
        let decimal = self.decimal.map(|mark| match mark {
            Decimal::Point => Notation::DecimalPoint,
            Decimal::Comma => Notation::DecimalComma,
        });
        let dates = self.dates.map(|order| match order {
            Dates::DayFirst => Notation::DayFirst,
            Dates::MonthFirst => Notation::MonthFirst,
        });
        let mut dialect = Dialect::default().notations(decimal.into_iter().chain(dates));
        dialect.encoding.clone_from(&self.encoding);
        dialect.century_start = self.century_start;
        dialect.separator = self.separator;
        dialect.sheet.clone_from(&self.sheet);
        dialect
    }
}
