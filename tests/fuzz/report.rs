//! What the fuzz targets share.

use miette::{GraphicalReportHandler, GraphicalTheme};
use qimen::Diagnostic;

/// Renders diagnostics, none of which may panic or hold a control character.
pub fn render(diagnostics: &[Diagnostic]) {
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor());
    for diagnostic in diagnostics {
        let mut text = String::new();
        handler.render_report(&mut text, diagnostic).unwrap();
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
        assert!(!text.contains("Failed to read contents"), "a label is outside its file: {text}");
    }
}
