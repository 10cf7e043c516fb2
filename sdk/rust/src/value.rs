use std::fmt::Write;
use std::ops::Index;

/// The key of a last, hidden entry of a table of parameters under test, which lists their declarations.
const DECLARED: &str = "\0declared";

/// What JSON can hold, and bytes. What is missing is `Null`, except that under `jostle plugin test`
/// it is a panic to ask `params` or `config` for a name that is not declared.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Number(f64),
    String(String),
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
    Bytes(Vec<u8>),
}

/// Each getter gives the empty value, or zero, for a value of another kind.
#[allow(missing_docs)]
impl Value {
    pub fn table<K: Into<String>>(entries: impl IntoIterator<Item = (K, Value)>) -> Self {
        Self::Table(
            entries
                .into_iter()
                .map(|(key, value)| (key.into(), value))
                .collect(),
        )
    }

    pub fn is_true(&self) -> bool {
        *self == Self::Bool(true)
    }

    pub fn int(&self) -> i64 {
        match self {
            Self::Int(n) => *n,
            _ => 0,
        }
    }

    pub fn number(&self) -> f64 {
        match self {
            Self::Number(n) => *n,
            _ => self.int() as f64,
        }
    }

    pub fn str(&self) -> &str {
        match self {
            Self::String(text) => text,
            _ => "",
        }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            _ => self.str().as_bytes(),
        }
    }

    pub fn list(&self) -> &[Value] {
        match self {
            Self::List(list) => list,
            _ => &[],
        }
    }

    pub fn entries(&self) -> &[(String, Value)] {
        match self {
            Self::Table(entries) => &entries[..entries.len() - self.declared().iter().len()],
            _ => &[],
        }
    }

    /// Makes it a panic to index the table by a name that is not declared.
    pub(crate) fn watch(&mut self, declared: &[Value]) {
        if let Self::Table(entries) = self {
            entries.push((DECLARED.into(), Self::List(declared.to_vec())));
        }
    }

    fn declared(&self) -> Option<&[Value]> {
        let Self::Table(entries) = self else {
            return None;
        };
        let (key, declared) = entries.last()?;
        (key == DECLARED).then(|| declared.list())
    }

    pub(crate) fn write_json(&self, out: &mut String) {
        match self {
            Self::Null => out.push_str("null"),
            Self::Bool(value) => out.push_str(&value.to_string()),
            Self::Int(value) => out.push_str(&value.to_string()),
            Self::Number(value) => out.push_str(&value.to_string()),
            Self::String(_) | Self::Bytes(_) => quote(&String::from_utf8_lossy(self.bytes()), out),
            Self::List(list) => {
                out.push('[');
                for (i, entry) in list.iter().enumerate() {
                    out.push_str(if i > 0 { "," } else { "" });
                    entry.write_json(out);
                }
                out.push(']');
            }
            Self::Table(_) => {
                out.push('{');
                for (i, (key, entry)) in self.entries().iter().enumerate() {
                    out.push_str(if i > 0 { "," } else { "" });
                    quote(key, out);
                    out.push(':');
                    entry.write_json(out);
                }
                out.push('}');
            }
        }
    }
}

fn quote(text: &str, out: &mut String) {
    out.push('"');
    for c in text.chars() {
        if c < ' ' || c == '"' || c == '\\' {
            write!(out, "\\u{:04x}", c as u32).expect("a String takes any text");
        } else {
            out.push(c);
        }
    }
    out.push('"');
}

static NULL: Value = Value::Null;

impl Index<&str> for Value {
    type Output = Value;

    #[track_caller]
    fn index(&self, key: &str) -> &Value {
        let found = self.entries().iter().find(|(name, _)| name == key);
        if let (None, Some(declared)) = (found, self.declared()) {
            assert!(
                declared.iter().any(|param| param["name"].str() == key),
                "it reads the parameter \"{key}\", which it does not declare"
            );
        }
        found.map_or(&NULL, |(_, value)| value)
    }
}

impl Index<usize> for Value {
    type Output = Value;

    fn index(&self, position: usize) -> &Value {
        self.list().get(position).unwrap_or(&NULL)
    }
}

macro_rules! convert {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

convert!(bool => Bool, i32 => Int, u32 => Int, i64 => Int, f64 => Number, &str => String, String => String);

impl From<usize> for Value {
    fn from(value: usize) -> Self {
        Self::Int(value as i64)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        Self::List(entries.into_iter().map(Into::into).collect())
    }
}
