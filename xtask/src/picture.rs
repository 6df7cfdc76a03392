//! The picture of a tree that the README shows.

use std::path::Path;

use anyhow::Result;
use bosket::Cart;
use bosket::export::TreeView;
use bosket::table::{Options, Table};

const PICTURE: &str = "docs/tree.svg";

pub fn write(root: &Path) -> Result<()> {
    Ok(std::fs::write(root.join(PICTURE), draw(root)?)?)
}

fn draw(root: &Path) -> Result<String> {
    let data = Table::open(root.join("fixtures/iris.csv"))?.training(&Options::default())?.data;
    let model = Cart::new().max_depth(3).fit(&data)?;
    Ok(TreeView::new(&model).to_svg())
}

#[test]
fn the_committed_picture_is_current() {
    let committed = std::fs::read_to_string(crate::root().join(PICTURE)).unwrap();
    let drawn = draw(&crate::root()).unwrap();
    assert!(committed.lines().eq(drawn.lines()), "{PICTURE} is stale: run `cargo xtask picture`");
}
