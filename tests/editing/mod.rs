//! `fmt`, and `lsp` as an editor speaks to it.

mod client;
mod completion;
mod diagnostics;
mod formatting;
mod navigation;
mod protocol;

use client::Client;

use crate::program::Folder;

/// A server on a folder of these files, of which the first is open.
fn session(files: &[(&str, &str)]) -> (Client, Folder) {
    let folder = Folder::of(files);
    let mut client = Client::start(folder.path());
    client.open(files[0].0, files[0].1);
    (client, folder)
}

/// Its names are Chinese, and emoji stand before some of them.
const PORTER: &str = r##"tile 地 "." blank
tile 墙 "#"
# Who walks.
tile 人 "@"
mark 家
glyph "🏠" = 地 on 家

piece 人 { leap orthogonal }
action 凿(格: 墙) costs 2 { 格 becomes 地 }

goal "🏃🏠" all 人 on 家
output { move 凿 "🔨{格.row} {格.col}" }
"##;
