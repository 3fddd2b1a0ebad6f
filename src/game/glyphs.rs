//! A few characters for each piece, from `show` or else made up from its attributes.

use super::Game;
use crate::check::types::Type;

pub(super) struct Glyphs {
    /// For each attribute, a character or two for each value.
    symbols: Vec<Vec<String>>,
    /// For each kind. The first has none.
    kinds: Vec<String>,
}

/// For each name, the first of its letters that no earlier name has taken.
fn initials<'n>(names: impl IntoIterator<Item = &'n String>) -> Vec<String> {
    let mut taken: Vec<String> = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        let mut letters = name.chars().filter(|letter| letter.is_alphanumeric()).map(|letter| letter.to_uppercase().to_string());
        taken.push(letters.find(|letter| !taken.contains(letter)).unwrap_or_else(|| (index + 1).to_string()));
    }
    taken
}

impl Game {
    fn glyphs(&self) -> &Glyphs {
        self.0.glyphs.get_or_init(|| {
            let (game, layout) = (self.checked(), &self.machine().program.layout);
            let symbols = game.attributes.iter().zip(&layout.attributes).map(|(attribute, own)| match attribute.values.ty {
                Type::Player if self.players() <= 2 => vec!["X".into(), "O".into()],
                Type::Player if game.players.numbers.is_none() => initials(&game.players.names),
                Type::Enum(id) => initials(&game.enums[id].values),
                Type::Bool => vec![String::new(), "*".into()],
                ref ty => (0..own.extent.count as i64).map(|rank| self.show(ty, &[(rank + own.extent.low) as u64])).collect(),
            });
            let mut kinds: Vec<String> = initials(game.kinds.iter().map(|kind| &kind.name.text));
            if let Some(first) = game.kinds.first().filter(|first| !first.attributes.is_empty()).and(kinds.first_mut()) {
                first.clear();
            }
            Glyphs { symbols: symbols.collect(), kinds }
        })
    }

    /// The glyph of piece number `code`, for one who sees only the attributes that `is_seen` holds for.
    pub(super) fn glyph(&self, code: usize, is_seen: impl Fn(usize) -> bool) -> String {
        let (layout, glyphs) = (&self.machine().program.layout, self.glyphs());
        let (kind, planes) = &layout.pieces[code];
        let is_hidden = |group: usize| layout.attributes.iter().enumerate().any(|(attribute, own)| own.group == group && !is_seen(attribute));
        let fits = |look: &[Option<u64>]| look.iter().enumerate().all(|(group, wanted)| wanted.is_none_or(|wanted| wanted == planes[group] && !is_hidden(group)));
        let looks = self.0.looks.iter().zip(&self.checked().looks).filter(|(look, _)| fits(look));
        if let Some((_, (_, glyph))) = looks.max_by_key(|(look, _)| look.iter().flatten().count()) {
            return glyph.text.clone();
        }
        let symbols = self.checked().kinds[*kind].attributes.iter().map(|&attribute| match is_seen(attribute) {
            true => glyphs.symbols[attribute][planes[layout.attributes[attribute].group] as usize].as_str(),
            false => "?",
        });
        let mut parts = symbols.chain([glyphs.kinds[*kind].as_str()]);
        parts.next().unwrap_or_default().to_owned() + &parts.collect::<String>().to_lowercase()
    }
}
