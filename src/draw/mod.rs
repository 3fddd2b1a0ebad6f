//! Pictures of a [`View`](crate::View), made from the public interface alone.

mod canvas;
mod figures;
mod graph;
mod summary;
mod svg;
mod text;

pub use canvas::PlacedText;
