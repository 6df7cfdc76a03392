//! Rows with known answers, read for a saved model.

use anyhow::Result;
use bosket::{Dataset, Model};

use crate::commands::predict;
use crate::failure::tell;
use crate::input::TableArgs;
use crate::summary::{count, some_of};

/// Reads the rows that have a target, and warns of whatever the model cannot know.
pub fn read(args: &TableArgs, model: &Model, weight: Option<&str>) -> Result<Dataset<'static>> {
    let (schema, needed) = (model.schema(), model.used_features());
    let rows = args.read(|table, header| table.labelled(schema, needed, header, weight))?;
    predict::print_warnings(&model.check_input(&rows.data)?.with_unparsed(rows.unparsed));
    if rows.without_target > 0 {
        let rows = count(rows.without_target, "row", "rows");
        tell("warning", &format!("left out {rows} without a target"));
    }
    let known = schema.task().classes().unwrap_or_default();
    let classes = rows.data.target().task().classes().unwrap_or_default();
    let new = classes.iter().filter(|class| !known.contains(class));
    let new = some_of(new.map(|class| format!("\"{class}\"")));
    if !new.is_empty() {
        tell(
            "warning",
            &format!("the model never predicts these classes, which it has not seen: {new}"),
        );
    }
    Ok(rows.data)
}
