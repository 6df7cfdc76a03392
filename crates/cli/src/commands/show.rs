//! `bosket show`: a saved model as text, rules, a picture, a page or JSON.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bosket::Model;
use bosket::export::{ExportError, TextTree, TreeView};
use clap::ValueEnum;

use crate::failure::{Usage, tell};
use crate::output::Output;
use crate::{input, json, notes};

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A line for each branch
    Text,
    /// An if/then rule for each leaf
    Rules,
    /// A picture
    Svg,
    /// The same picture for Graphviz
    Dot,
    /// A page with scores, importances, curves and a tree that folds
    Html,
    /// The whole model, exactly; it can be loaded again
    Json,
    /// What the fit found out, such as its pruning table
    Notes,
}

#[derive(clap::Args)]
pub struct Args {
    /// A model saved by `bosket fit`, or - for standard input
    model: PathBuf,
    /// How to show it [default: the extension of -o, or text]
    #[arg(long, default_value_if("json", "true", "json"))]
    format: Option<Format>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Which of the model's trees to show, counted from 0
    #[arg(long, value_name = "N")]
    tree: Option<usize>,
    /// Fold whatever lies below this many splits
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    /// Fold the subtrees with the fewest rows until this many ends are left
    #[arg(long, value_name = "N")]
    max_leaves: Option<usize>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let output = Output::new(args.output.as_deref(), &[&args.model])?;
    let model = input::model(&args.model)?;
    let format = args.format.map_or_else(|| by_extension(args.output.as_deref()), Ok)?;
    let no_tree = |error: ExportError| Usage(error.to_string());
    let mut view = TreeView::new(&model);
    view = args.tree.map_or(Ok(view), |tree| view.tree(tree)).map_err(no_tree)?;
    view = args.max_depth.map_or(view, |depth| view.max_depth(depth));
    view = args.max_leaves.map_or(view, |leaves| view.max_leaves(leaves));
    if !matches!(format, Format::Json | Format::Notes | Format::Html) {
        note_first(&model, args.tree);
    }
    let shown = match format {
        Format::Json => {
            let partial = "JSON holds the whole model: omit --tree, --max-depth and --max-leaves";
            let is_whole = args.tree.or(args.max_depth).or(args.max_leaves).is_none();
            ensure!(is_whole, Usage(partial.into()));
            return output.write(|out| json::write(out, &bosket::format::to_json(&model)));
        }
        Format::Notes => return output.write(|out| notes::write_all(out, &model)),
        Format::Text => {
            ensure!(args.max_leaves.is_none(), Usage("text folds by --max-depth only".into()));
            let text = TextTree::new(&model).tree(args.tree.unwrap_or(0))?;
            args.max_depth.map_or(text, |depth| text.max_depth(depth)).to_string()
        }
        Format::Rules => view.to_rules(),
        Format::Dot => view.to_dot(),
        Format::Svg => view.to_svg(),
        Format::Html => view.to_html(),
    };
    output.write(|out| out.write_all(shown.as_bytes()))
}

fn by_extension(path: Option<&Path>) -> Result<Format, Usage> {
    let extension = path.and_then(Path::extension).filter(|e| !e.eq_ignore_ascii_case("txt"));
    let Some(extension) = extension.map(|e| e.to_string_lossy()) else { return Ok(Format::Text) };
    Format::from_str(&extension, true).map_err(|_| {
        let formats = Format::value_variants().iter().filter_map(Format::to_possible_value);
        let formats = Vec::from_iter(formats.map(|format| format.get_name().to_owned())).join(", ");
        Usage(format!(
            "cannot write .{extension}; the extension or --format must be one of {formats}"
        ))
    })
}

/// Says so if the first of several trees is shown because none was chosen.
pub fn note_first(model: &Model, tree: Option<usize>) {
    if let (None, trees @ 2..) = (tree, model.members().len()) {
        tell("note", &format!("this is the first of {trees} trees; choose with --tree"));
    }
}
