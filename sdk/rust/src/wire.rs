//! Frames come from the host, which is trusted: one that is malformed panics.

use crate::{Error, Value};

/// A row of a reply starts with its status and its length.
pub const ROW_HEAD: usize = 5;

pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    fn array<const N: usize>(&mut self) -> [u8; N] {
        let (head, rest) = self.0.split_first_chunk().expect("the frame is short");
        self.0 = rest;
        *head
    }

    pub fn u32(&mut self) -> usize {
        u32::from_le_bytes(self.array()) as usize
    }

    pub fn u64(&mut self) -> u64 {
        u64::from_le_bytes(self.array())
    }

    pub fn bytes(&mut self) -> &'a [u8] {
        let length = self.u32();
        let (head, rest) = self.0.split_at(length);
        self.0 = rest;
        head
    }

    pub fn str(&mut self) -> &'a str {
        std::str::from_utf8(self.bytes()).expect("a text is not valid UTF-8")
    }

    /// Reads a perturbation's input, and spares it a second check.
    #[allow(unsafe_code)]
    pub fn input(&mut self) -> &'a str {
        // SAFETY: the host checks that an input is UTF-8 before it sends it, as the ABI promises.
        unsafe { std::str::from_utf8_unchecked(self.bytes()) }
    }

    pub fn value(&mut self) -> Value {
        match self.array::<1>()[0] {
            0 => Value::Null,
            1 => Value::Bool(self.array() != [0]),
            2 => Value::Int(self.u64() as i64),
            3 => Value::Number(f64::from_bits(self.u64())),
            4 => self.str().into(),
            5 => (0..self.u32()).map(|_| self.value()).collect(),
            6 => Value::table((0..self.u32()).map(|_| (self.str(), self.value()))),
            7 => Value::Bytes(self.bytes().into()),
            tag => panic!("a value has the unknown tag {tag}"),
        }
    }
}

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn u8(&mut self, n: u8) {
        self.0.push(n);
    }

    pub fn u32(&mut self, n: usize) {
        self.0.extend_from_slice(&(n as u32).to_le_bytes());
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.u32(bytes.len());
        self.0.extend_from_slice(bytes);
    }

    /// Fills in a number that was left open at a position.
    pub fn set_u32(&mut self, position: usize, n: usize) {
        self.0[position..position + 4].copy_from_slice(&(n as u32).to_le_bytes());
    }

    /// Replaces the payload of the row that is being written with an error.
    pub fn fail_row(&mut self, start: usize, error: &Error) {
        self.0.truncate(start + ROW_HEAD);
        self.0[start] = error.status;
        self.0.extend_from_slice(error.message.as_bytes());
    }

    pub fn end_row(&mut self, start: usize) {
        self.set_u32(start + 1, self.0.len() - start - ROW_HEAD);
    }

    fn tagged(&mut self, tag: u8, content: &[u8]) {
        self.u8(tag);
        self.0.extend_from_slice(content);
    }

    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.u8(0),
            Value::Bool(flag) => self.tagged(1, &[u8::from(*flag)]),
            Value::Int(n) => self.tagged(2, &n.to_le_bytes()),
            Value::Number(n) => self.tagged(3, &n.to_le_bytes()),
            Value::String(text) => {
                self.u8(4);
                self.bytes(text.as_bytes());
            }
            Value::List(list) => {
                self.u8(5);
                self.u32(list.len());
                list.iter().for_each(|entry| self.value(entry));
            }
            Value::Table(_) => {
                let entries = value.entries();
                self.u8(6);
                self.u32(entries.len());
                for (key, entry) in entries {
                    self.bytes(key.as_bytes());
                    self.value(entry);
                }
            }
            Value::Bytes(bytes) => {
                self.u8(7);
                self.bytes(bytes);
            }
        }
    }
}
