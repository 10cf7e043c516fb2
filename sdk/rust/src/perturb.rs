use std::ops::Range;

use crate::module::Perturber;
use crate::wire::{Reader, Writer, ROW_HEAD};

/// What a perturbation is given.
#[derive(Debug, Default)]
pub struct Input<'a> {
    /// Empty for a recording.
    pub text: &'a str,
    /// The labelled spans of the text, in order, where the data has any.
    pub entities: Vec<Entity>,
    /// Set for a perturbation of recordings.
    pub audio: Option<Audio>,
    /// The only source of randomness that a perturbation may use.
    pub seed: u64,
}

impl<'a> Input<'a> {
    /// Returns a new generator that starts from the seed.
    pub fn rand(&self) -> Rand {
        Rand(self.seed)
    }

    pub(crate) fn read(mut row: Reader<'a>) -> Self {
        let (seed, text) = (row.u64(), row.input());
        let mut entities = Vec::new();
        for _ in 0..row.u32() {
            let (label, span) = (row.str().into(), row.u32()..row.u32());
            entities.push(Entity { label, span });
        }
        let rate = row.u32();
        let audio = (rate != 0).then(|| Audio::decode(rate, row.bytes()));
        Self {
            text,
            entities,
            audio,
            seed,
        }
    }
}

/// A labelled span of a text.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Entity {
    pub label: String,
    pub span: Range<usize>,
}

/// A mono recording with samples from -1 to 1.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Audio {
    pub rate: usize,
    pub samples: Vec<f32>,
}

impl Audio {
    pub(crate) fn decode(rate: usize, bytes: &[u8]) -> Self {
        let samples = bytes
            .chunks_exact(4)
            .map(|b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]))
            .collect();
        Self { rate, samples }
    }
}

/// Collects the sites for one input. A site is a group of edits that stand or fall together. The
/// engine drops the protected ones, takes the share that the test asks for, and applies them.
pub struct Proposal {
    sites: usize,
    population: usize,
    encoded: Writer,
    audio: Option<Audio>,
}

impl Proposal {
    /// Proposes a site of one edit.
    #[inline]
    pub fn replace(&mut self, span: Range<usize>, text: &str) {
        self.site(&[(span, text)]);
    }

    /// Proposes edits that stand or fall together. They must be in order and must not overlap.
    #[inline]
    pub fn site(&mut self, edits: &[(Range<usize>, &str)]) {
        self.sites += 1;
        self.encoded.u32(edits.len());
        for (span, text) in edits {
            let head = [span.start, span.end, text.len()].map(|n| (n as u32).to_le_bytes());
            self.encoded.0.extend_from_slice(head.as_flattened());
            self.encoded.0.extend_from_slice(text.as_bytes());
        }
    }

    /// Proposes a whole new text, as one site.
    #[inline]
    pub fn rewrite(&mut self, input: &Input, text: &str) {
        if text != input.text {
            self.replace(0..input.text.len(), text);
        }
    }

    /// Proposes a changed recording.
    pub fn audio(&mut self, audio: Audio) {
        self.audio = Some(audio);
    }

    /// Sets the number that `prob` is a share of, in place of the number of sites.
    pub fn population(&mut self, population: usize) {
        self.population = population;
    }

    /// Answers a batch. One proposal borrows the reply, and writes each row's sites straight into it.
    #[inline(never)]
    pub(crate) fn collect(mut rows: Reader, count: usize, reply: &mut Writer, propose: &Perturber) {
        // Zeros stand for the status "ok" and the form "sites".
        const HEAD: [u8; ROW_HEAD + 9] = [0; ROW_HEAD + 9];
        let mut out = Self {
            sites: 0,
            population: 0,
            encoded: std::mem::take(reply),
            audio: None,
        };
        for _ in 0..count {
            let start = out.encoded.0.len();
            out.encoded.0.extend_from_slice(&HEAD);
            (out.sites, out.population) = (0, 0);
            let result = propose(&Input::read(Reader(rows.bytes())), &mut out);
            out.encoded.set_u32(start + ROW_HEAD + 1, out.population);
            out.encoded.set_u32(start + ROW_HEAD + 5, out.sites);
            if out.audio.is_some() {
                out.write_audio(start + ROW_HEAD);
            }
            if let Err(error) = result {
                out.encoded.fail_row(start, &error);
            }
            out.encoded.end_row(start);
        }
        *reply = out.encoded;
    }

    #[inline(never)]
    fn write_audio(&mut self, payload: usize) {
        const AUDIO: u8 = 2;
        let (Some(audio), reply) = (self.audio.take(), &mut self.encoded) else {
            return;
        };
        reply.0.truncate(payload);
        reply.u8(AUDIO);
        reply.u32(audio.rate);
        reply.u32(4 * audio.samples.len());
        reply
            .0
            .extend(audio.samples.iter().flat_map(|sample| sample.to_le_bytes()));
    }
}

/// SplitMix64. Its sequence for a seed is the same in every release and in every kit.
#[derive(Clone, Debug)]
pub struct Rand(pub u64);

impl Rand {
    /// Returns the next number.
    pub fn u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// Returns a number from 0 up to but not including `n`, which must be positive.
    pub fn below(&mut self, n: usize) -> usize {
        ((u128::from(self.u64()) * n as u128) >> 64) as usize
    }

    /// Returns a number from 0 up to but not including 1.
    pub fn f64(&mut self) -> f64 {
        (self.u64() >> 11) as f64 / (1u64 << 53) as f64
    }
}
