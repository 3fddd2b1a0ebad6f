//! An analysis in the protocol's terms.

use korong::Location;
use korong::workbench::{Analysis, Highlight, ManualEntry, NameRole, Thoroughness};
use serde_json::{Value, json};

use super::lines::Lines;
use super::workspace::Workspace;

pub const TOKEN_TYPES: [&str; 11] = [
    "comment",
    "string",
    "number",
    "keyword",
    "parameter",
    "property",
    "variable",
    "function",
    "struct",
    "enum",
    "enumMember",
];

/// Its index in [`TOKEN_TYPES`], and the protocol's number for such a completion.
fn kinds(highlight: Highlight) -> (usize, u32) {
    match highlight {
        Highlight::Comment => (0, 1),
        Highlight::Text => (1, 1),
        Highlight::Number => (2, 12),
        Highlight::Keyword => (3, 14),
        Highlight::Name(NameRole::Local) => (4, 6),
        Highlight::Name(NameRole::Option) => (5, 21),
        Highlight::Name(NameRole::Variable) => (6, 6),
        Highlight::Name(NameRole::Definition | NameRole::Rule | NameRole::Builtin) => (7, 3),
        Highlight::Name(NameRole::Piece) => (8, 22),
        Highlight::Name(NameRole::Enumeration) => (9, 13),
        Highlight::Name(NameRole::Value) => (10, 20),
    }
}

fn lines(analysis: &Analysis) -> Lines<'_> {
    Lines::new(analysis.sources()[0].text())
}

fn location(workspace: &mut Workspace, analysis: &Analysis, place: &Location) -> Option<Value> {
    let source = analysis.sources().iter().find(|source| source.name() == place.file)?;
    Some(json!({ "uri": workspace.uri_of(source)?, "range": Lines::new(source.text()).range(place.bytes.clone()) }))
}

/// A problem in another file is shown where this one leads to it.
pub fn diagnostics(workspace: &mut Workspace, analysis: &Analysis, thoroughness: Thoroughness) -> Vec<Value> {
    let (own, lines) = (analysis.sources()[0].name(), lines(analysis));
    let entries = analysis.diagnostics(thoroughness).into_iter().map(|diagnostic| {
        let main = diagnostic.location().map(|place| (place, diagnostic.message()));
        let places: Vec<(Location, &str)> = main.into_iter().chain(diagnostic.related()).collect();
        let shown = places.iter().position(|(place, _)| place.file == own);
        let others = places.iter().enumerate().filter(|(index, _)| Some(*index) != shown);
        let related = Vec::from_iter(others.filter_map(|(_, (place, message))| {
            Some(json!({ "location": location(workspace, analysis, place)?, "message": message }))
        }));
        let message = Vec::from_iter([diagnostic.message()].into_iter().chain(diagnostic.hint())).join("\n");
        json!({
            "range": lines.range(shown.map_or(0..0, |index| places[index].0.bytes.clone())),
            "severity": if diagnostic.is_warning() { 2 } else { 1 },
            "code": diagnostic.code(),
            "source": "korong",
            "message": message,
            "relatedInformation": related,
        })
    });
    entries.collect()
}

pub fn hover(_: &mut Workspace, analysis: &Analysis, position: &Value) -> Option<Value> {
    let (bytes, text) = analysis.hover(lines(analysis).offset(position)?)?;
    Some(json!({ "contents": { "kind": "markdown", "value": text }, "range": lines(analysis).range(bytes) }))
}

pub fn definition(workspace: &mut Workspace, analysis: &Analysis, position: &Value) -> Option<Value> {
    location(workspace, analysis, &analysis.definition(lines(analysis).offset(position)?)?)
}

pub fn completion(_: &mut Workspace, analysis: &Analysis, position: &Value) -> Option<Value> {
    let items = analysis.completions(lines(analysis).offset(position)?).into_iter().map(|(word, highlight)| {
        let entry = ManualEntry::of(&word)
            .filter(|_| matches!(highlight, Highlight::Keyword | Highlight::Name(NameRole::Builtin)));
        let mut item = json!({ "label": word, "kind": kinds(highlight).1 });
        if let Some(entry) = entry {
            item["documentation"] =
                json!({ "kind": "markdown", "value": format!("{}\n\n{}", entry.heading, entry.text) });
        }
        item
    });
    Some(items.collect())
}

pub fn formatting(_: &mut Workspace, analysis: &Analysis, _: &Value) -> Option<Value> {
    let source = &analysis.sources()[0];
    let edit = korong::workbench::format(source).ok().filter(|formatted| formatted != source.text());
    Some(
        edit.into_iter()
            .map(|text| json!({ "range": lines(analysis).range(0..source.text().len()), "newText": text }))
            .collect(),
    )
}

pub fn semantic_tokens(_: &mut Workspace, analysis: &Analysis, _: &Value) -> Option<Value> {
    let (text, lines, mut data, mut last) = (analysis.sources()[0].text(), lines(analysis), Vec::new(), (0, 0));
    for (bytes, highlight) in analysis.highlights() {
        // A token may not span lines.
        let mut start = bytes.start;
        for part in text[bytes].split_inclusive('\n') {
            let ((line, column), length) = (lines.place(start), part.trim_end().encode_utf16().count());
            if length > 0 {
                data.extend([
                    line - last.0,
                    if line == last.0 { column - last.1 } else { column },
                    length,
                    kinds(highlight).0,
                    0,
                ]);
                last = (line, column);
            }
            start += part.len();
        }
    }
    Some(json!({ "data": data }))
}
