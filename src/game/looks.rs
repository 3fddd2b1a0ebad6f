//! How each piece looks: as `show` says, or else made up from its attributes.

use super::Game;
use crate::check::looks::{PieceShape, colour_named};
use crate::check::tree::Look;
use crate::check::types::Type;

/// Colours that stay apart from one another and from the board.
const PALETTE: [u32; 20] = [
    0xd7263d, 0x1b66c9, 0x2e933c, 0xf6c90e, 0x7b2cbf, 0xf46a1b, 0x17bebb, 0xf15bb5, 0x6b4226, 0x222222, 0xffffff,
    0x9bc53d, 0x0b2f6b, 0x8d99ae, 0x800020, 0xa0d8ef, 0x0a5c46, 0xd0b0ff, 0x808000, 0xffb4a2,
];
const NOBODYS: u32 = 0x8d99ae;

pub(super) struct Glyphs {
    /// For each attribute, a character or two for each value.
    symbols: Vec<Vec<String>>,
    /// For each kind. The first has none.
    kinds: Vec<String>,
}

#[derive(PartialEq)]
pub(super) struct Appearance {
    pub glyph: String,
    pub colour: u32,
    pub shape: PieceShape,
    pub size: u8,
}

/// For each name, the first of its letters that no earlier name has taken.
fn initials<'n>(names: impl IntoIterator<Item = &'n String>) -> Vec<String> {
    let mut taken: Vec<String> = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        let mut letters =
            name.chars().filter(|letter| letter.is_alphanumeric()).map(|letter| letter.to_uppercase().to_string());
        taken.push(letters.find(|letter| !taken.contains(letter)).unwrap_or_else(|| (index + 1).to_string()));
    }
    taken
}

impl Game {
    fn glyphs(&self) -> &Glyphs {
        self.0.glyphs.get_or_init(|| {
            let (game, layout) = (self.checked(), &self.machine().program.layout);
            let symbols =
                game.attributes.iter().zip(&layout.attributes).map(|(attribute, own)| match attribute.values.ty {
                    Type::Player if self.players() == 2 && self.player_colour(0) == 0xffffff => {
                        vec!["O".into(), "X".into()]
                    }
                    Type::Player if self.players() <= 2 => vec!["X".into(), "O".into()],
                    Type::Player if game.players.numbers.is_none() => initials(&game.players.names),
                    Type::Enum(id) => initials(&game.enums[id].values),
                    Type::Bool => vec![String::new(), "*".into()],
                    ref ty => (0..own.extent.count as i64)
                        .map(|rank| self.show(ty, &[(rank + own.extent.low) as u64]))
                        .collect(),
                });
            let mut kinds: Vec<String> = initials(game.kinds.iter().map(|kind| &kind.name.text));
            if let Some(first) = game.kinds.first().filter(|first| !first.attributes.is_empty()).and(kinds.first_mut())
            {
                first.clear();
            }
            Glyphs { symbols: symbols.collect(), kinds }
        })
    }

    /// The colour that a player is named after, or else one by their seat.
    pub(super) fn player_colour(&self, player: usize) -> u32 {
        let by_seat = if self.players() == 2 { [0x222222, 0xffffff][player] } else { PALETTE[player % PALETTE.len()] };
        colour_named(&self.player_name(player)).unwrap_or(by_seat)
    }

    /// How piece number `code` looks to one who sees only the attributes that `is_seen` holds for.
    pub(super) fn appearance(&self, code: usize, is_seen: impl Fn(usize) -> bool) -> Appearance {
        let (game, layout, glyphs) = (self.checked(), &self.machine().program.layout, self.glyphs());
        let (kind, planes) = &layout.pieces[code];
        let is_hidden = |group: usize| {
            layout.attributes.iter().enumerate().any(|(attribute, own)| own.group == group && !is_seen(attribute))
        };
        let fits = |pattern: &[Option<u64>]| {
            pattern
                .iter()
                .enumerate()
                .all(|(group, wanted)| wanted.is_none_or(|wanted| wanted == planes[group] && !is_hidden(group)))
        };
        let mut looks: Vec<(usize, &Look)> = self
            .0
            .looks
            .iter()
            .zip(&game.looks)
            .filter(|(pattern, _)| fits(pattern))
            .map(|(pattern, (_, look))| (pattern.iter().flatten().count(), look))
            .collect();
        looks.sort_by_key(|(named, _)| *named);
        let looks = || looks.iter().rev().map(|(_, look)| look);
        let plane = |attribute: usize| planes[layout.attributes[attribute].group] as usize;
        let attributes = || game.kinds[*kind].attributes.iter().copied();
        let made_up_glyph = || {
            let symbols = attributes().map(|attribute| {
                if is_seen(attribute) { glyphs.symbols[attribute][plane(attribute)].as_str() } else { "?" }
            });
            let mut parts = symbols.chain([glyphs.kinds[*kind].as_str()]);
            parts.next().unwrap_or_default().to_owned() + &parts.collect::<String>().to_lowercase()
        };
        let own_colour = |attribute: usize| match game.attributes[attribute].values.ty {
            Type::Player => Some(self.player_colour(plane(attribute))),
            Type::Enum(id) => colour_named(&game.enums[id].values[plane(attribute)]),
            _ => None,
        };
        let seen = || attributes().filter(|&attribute| is_seen(attribute));
        let made_up_colour = || {
            seen()
                .find_map(own_colour)
                .or_else(|| seen().map(|attribute| PALETTE[plane(attribute) % PALETTE.len()]).next())
        };
        Appearance {
            glyph: looks().find_map(|look| look.glyph.clone()).unwrap_or_else(made_up_glyph),
            colour: looks().find_map(|look| look.colour).or_else(made_up_colour).unwrap_or(NOBODYS),
            shape: looks()
                .find_map(|look| look.shape)
                .unwrap_or([PieceShape::Disc, PieceShape::Square, PieceShape::Ring][kind % 3]),
            size: looks().find_map(|look| look.size).unwrap_or(100),
        }
    }

    /// Whether colour, shape and size leave a piece in doubt. Among many colours they always do.
    pub(super) fn needs_glyph(&self, code: usize) -> bool {
        self.0.doubtful.get_or_init(|| {
            let all: Vec<Appearance> =
                (0..self.machine().program.layout.pieces.len()).map(|code| self.appearance(code, |_| true)).collect();
            let is_doubtful = |own: &Appearance| {
                let alike = || all.iter().filter(|other| (other.shape, other.size) == (own.shape, own.size));
                alike().count() > 3 || alike().filter(|other| other.colour == own.colour).count() > 1
            };
            all.iter().map(is_doubtful).collect()
        })[code]
    }
}
