//! `show`: how pieces and cells look.

use super::Checker;
use super::tree::Look;
use super::types::Type;
use crate::diagnostic::{Code, Fallible, Problem, enumerate};
use crate::syntax::ast::{self, DeclarationKind, LookPart};

/// The outline of a piece in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PieceShape {
    /// A filled circle.
    Disc,
    /// A circle with a hole.
    Ring,
    /// A square.
    Square,
}

const SHAPES: [(&str, PieceShape); 3] =
    [("disc", PieceShape::Disc), ("ring", PieceShape::Ring), ("square", PieceShape::Square)];
const COLOURS: [(&str, u32); 13] = [
    ("black", 0x222222),
    ("white", 0xffffff),
    ("grey", 0x8d99ae),
    ("red", 0xd7263d),
    ("orange", 0xf46a1b),
    ("yellow", 0xf6c90e),
    ("green", 0x2e933c),
    ("blue", 0x1b66c9),
    ("purple", 0x7b2cbf),
    ("pink", 0xf15bb5),
    ("brown", 0x6b4226),
    ("light", 0xf7f3e8),
    ("dark", 0x3b3024),
];

pub fn colour_named(name: &str) -> Option<u32> {
    COLOURS.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|&(_, colour)| colour)
}

fn look(parts: &[LookPart]) -> Fallible<Look> {
    let mut look = Look::default();
    for part in parts {
        match part {
            LookPart::Text(text) if text.text.len() == 7 && text.text.starts_with('#') => {
                let colour = u32::from_str_radix(&text.text[1..], 16)
                    .map_err(|_| Problem::new(Code::OutOfRange, text.span, "a colour is written like \"#1b66c9\""))?;
                look.colour = Some(colour);
            }
            LookPart::Text(text)
                if (1..=4).contains(&unicode_width::UnicodeWidthStr::width(text.text.as_str()))
                    && !text.text.contains('\n') =>
            {
                look.glyph = Some(text.text.clone())
            }
            LookPart::Text(text) => {
                return Err(Problem::new(Code::OutOfRange, text.span, "a glyph is one to four characters wide"));
            }
            LookPart::Word(word) => {
                match (colour_named(&word.text), SHAPES.iter().find(|(name, _)| *name == word.text)) {
                    (Some(colour), _) => look.colour = Some(colour),
                    (_, Some(&(_, shape))) => look.shape = Some(shape),
                    _ => {
                        let known = || COLOURS.iter().map(|(name, _)| *name).chain(SHAPES.map(|(name, _)| name));
                        let problem = Problem::new(
                            Code::UnknownName,
                            word.span,
                            format!("`{}` is neither a colour nor a shape", word.text),
                        );
                        return Err(problem
                            .suggest(&word.text, known())
                            .hint(format!("there are {}", enumerate(known(), "and"))));
                    }
                }
            }
        }
    }
    Ok(look)
}

impl Checker<'_> {
    pub(super) fn show(&mut self, subject: &ast::Expr, parts: &[LookPart]) -> Fallible<()> {
        let (look, declared) = (look(parts)?, subject.as_call().and_then(|(name, _)| self.linked.find(&name.text)));
        if !declared.is_some_and(|index| matches!(self.linked.declarations[index].kind, DeclarationKind::Piece { .. }))
        {
            let cells = self.constant(subject, Some(&Type::cells()));
            self.game.markings.push((cells, look));
            return Ok(());
        }
        let Some(pattern) = self.pattern(subject, false)? else { return Ok(()) };
        if let Some((_, value)) = pattern.attributes.iter().find(|(_, value)| value.is_dynamic) {
            return Err(Problem::new(
                Code::NotConstant,
                value.span,
                "how a piece is shown cannot depend on the position",
            ));
        }
        self.game.looks.push((pattern, look));
        Ok(())
    }
}
