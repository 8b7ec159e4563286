//! The playground's core, as a worker calls it.
#![cfg(target_family = "wasm")]

use qimen::Playground;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// The worker defines it.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(count: f64);
}

#[wasm_bindgen]
pub struct Core(Playground);

#[wasm_bindgen]
impl Core {
    pub fn start() -> Self {
        Self(Playground::new(|count| report_progress(count as f64)))
    }

    pub fn answer(&mut self, request: &str) -> String {
        self.0.answer(request)
    }
}
