//! The judge, the library, and the three founding problems against independent oracles.

mod agreement;
mod boards;
mod claims;
mod founding;
mod hostile;
mod library;
mod oracles;
mod problem;
mod protocols;
mod rejections;
mod round_trip;
mod templates;
