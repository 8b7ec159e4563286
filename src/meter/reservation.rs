use std::sync::atomic::Ordering::Relaxed;

use super::{Exhausted, Meter};

/// Memory that is charged to a meter until this is dropped. Being refused does not stop the
/// meter, so one method can run out and leave the room to the next.
#[derive(Debug)]
pub struct Reservation {
    meter: Meter,
    bytes: usize,
}

impl Reservation {
    /// Nothing as yet.
    pub fn new(meter: &Meter) -> Self {
        Self { meter: meter.clone(), bytes: 0 }
    }

    /// Holds so many bytes in all, if there is room.
    #[inline]
    pub fn set(&mut self, bytes: usize) -> Result<(), Exhausted> {
        let total = &self.meter.0.bytes;
        if bytes > self.bytes {
            let more = bytes - self.bytes;
            (more <= self.meter.room()).then_some(()).ok_or(Exhausted::Memory)?;
            total.fetch_add(more, Relaxed);
        } else if bytes < self.bytes {
            total.fetch_sub(self.bytes - bytes, Relaxed);
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Holds so many bytes more, if there is room.
    #[inline]
    pub fn add(&mut self, bytes: usize) -> Result<(), Exhausted> {
        self.set(self.bytes.saturating_add(bytes))
    }

    /// Takes over what another holds.
    pub fn absorb(&mut self, mut other: Self) {
        self.bytes += std::mem::take(&mut other.bytes);
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.meter.0.bytes.fetch_sub(self.bytes, Relaxed);
    }
}
