//! Decodes text and cuts it between rows, so that threads can parse the pieces apart.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use flate2::read::MultiGzDecoder;
use memchr::{memchr, memchr_iter, memchr2, memmem, memrchr2};

use crate::source::Source;
use crate::{Limit, TableError};

/// Text that can be read from its start any number of times.
#[derive(Clone)]
pub(crate) struct Text {
    source: Source,
    encoding: &'static Encoding,
}

/// Whole rows, in UTF-8.
pub(crate) struct Chunk {
    pub text: Vec<u8>,
    pub first_line: usize,
}

pub(crate) struct Chunks {
    bytes: Box<dyn Read + Send>,
    /// `None` once the bytes have ended.
    decoder: Option<Decoder>,
    raw: Vec<u8>,
    /// Decoded text that has not been handed out, and the line on which it starts.
    text: String,
    line: usize,
    separator: u8,
    size: usize,
}

impl Text {
    pub fn new(source: Source, encoding: Option<&str>) -> Result<Self, TableError> {
        let find = |label: &str| {
            Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| TableError::UnknownEncoding(label.into()))
        };
        Ok(Self { source, encoding: encoding.map_or(Ok(UTF_8), find)? })
    }

    /// How many bytes it takes as it is stored, if that is known.
    pub fn size(&self) -> Option<u64> {
        self.source.size()
    }

    /// Chunks of about `size` bytes.
    pub fn chunks(&self, separator: u8, size: usize) -> Result<Chunks, TableError> {
        let bytes: Box<dyn Read + Send> = match self.source.signature()?[..] {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(self.source.clone())),
            _ => Box::new(self.source.clone()),
        };
        let decoder = Some(self.encoding.new_decoder());
        Ok(Chunks {
            bytes,
            decoder,
            raw: Vec::new(),
            text: String::new(),
            line: 1,
            separator,
            size,
        })
    }
}

impl Chunks {
    pub fn next_chunk(&mut self) -> Result<Option<Chunk>, TableError> {
        while self.decoder.is_some() {
            self.decode_more()?;
            let is_last = self.decoder.is_none();
            let end = rows_end(self.text.as_bytes(), self.separator, is_last)
                .map_err(|quote| TableError::OpenQuote(self.line_at(quote)))?;
            if end > 0 {
                let (first_line, rest) = (self.line, self.text[end..].to_owned());
                self.line = self.line_at(end);
                self.text.truncate(end);
                return Ok(Some(Chunk {
                    text: std::mem::replace(&mut self.text, rest).into_bytes(),
                    first_line,
                }));
            }
            Limit::RowBytes.check(self.text.len(), || format!("line {}", self.line))?;
        }
        Ok(None)
    }

    fn decode_more(&mut self) -> Result<(), TableError> {
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        // Doubling keeps the search for the end of a long row linear.
        let wanted = self.size.max(self.text.len());
        self.raw.clear();
        self.raw.reserve(wanted);
        let is_last = self.bytes.by_ref().take(wanted as u64).read_to_end(&mut self.raw)? < wanted;
        let mut raw = &self.raw[..];
        let outcome = loop {
            // Whoever splits the chunk pads it.
            self.text.reserve(raw.len() + 80);
            let (outcome, read) =
                decoder.decode_to_string_without_replacement(raw, &mut self.text, is_last);
            raw = &raw[read..];
            if outcome != DecoderResult::OutputFull {
                break outcome;
            }
        };
        if outcome != DecoderResult::InputEmpty {
            let encoding = decoder.encoding().name();
            return Err(TableError::NotText { line: self.line_at(self.text.len()), encoding });
        }
        self.decoder.take_if(|_| is_last);
        Ok(())
    }

    fn line_at(&self, at: usize) -> usize {
        self.line + line_ends(&self.text.as_bytes()[..at])
    }
}

pub(crate) fn line_ends(text: &[u8]) -> usize {
    let is_alone = |&at: &usize| text.get(at + 1) != Some(&b'\n');
    memchr_iter(b'\n', text).count() + memchr_iter(b'\r', text).filter(is_alone).count()
}

/// Where the last whole row ends. The error is the place of a quote that is never closed.
fn rows_end(text: &[u8], separator: u8, is_last: bool) -> Result<usize, usize> {
    // A line feed may be still to come.
    let text = text.strip_suffix(b"\r").filter(|_| !is_last).unwrap_or(text);
    let (mut end, mut plain) = (0, 0);
    loop {
        // Only a line end outside quotes ends a row.
        let quote = opening_quote(text, plain, separator);
        let outside = &text[plain..quote.unwrap_or(text.len())];
        end = memrchr2(b'\n', b'\r', outside).map_or(end, |found| plain + found + 1);
        let Some(quote) = quote else { return Ok(if is_last { text.len() } else { end }) };
        let Some(after) = after_closing_quote(text, quote) else {
            return if is_last { Err(quote) } else { Ok(end) };
        };
        // Two stray quotes would make one cell of all the rows between them.
        let runs_on = text.get(after).is_some_and(|&c| c != separator && !c.is_ascii_whitespace());
        if runs_on && memchr2(b'\n', b'\r', &text[quote..after]).is_some() {
            return Err(quote);
        }
        plain = after;
    }
}

/// A quote opens a cell only after nothing but spaces: the one in `5" nail` is plain text.
fn opening_quote(text: &[u8], from: usize, separator: u8) -> Option<usize> {
    let mut quotes = memchr_iter(b'"', &text[from..]).map(|found| from + found);
    let before = |at: usize| without_padding(&text[..at], separator).last();
    quotes.find(|&at| before(at).is_none_or(|c| [separator, b'\n', b'\r'].contains(c)))
}

fn without_padding(text: &[u8], separator: u8) -> &[u8] {
    let padding = text.iter().rev().take_while(|&&c| c == b' ' && c != separator).count();
    &text[..text.len() - padding]
}

/// Whole rows without the spaces before their opening quotes, which the parser takes for text.
pub(crate) fn with_quotes_first(text: &[u8], separator: u8) -> Cow<'_, [u8]> {
    if memmem::find(text, b" \"").is_none() {
        return text.into();
    }
    let (mut tight, mut plain) = (Vec::with_capacity(text.len()), 0);
    while let Some(quote) = opening_quote(text, plain, separator) {
        tight.extend_from_slice(without_padding(&text[plain..quote], separator));
        plain = after_closing_quote(text, quote).unwrap_or(text.len());
        tight.extend_from_slice(&text[quote..plain]);
    }
    tight.extend_from_slice(&text[plain..]);
    tight.into()
}

fn after_closing_quote(text: &[u8], mut quote: usize) -> Option<usize> {
    loop {
        quote += memchr(b'"', &text[quote + 1..])? + 2;
        if text.get(quote) != Some(&b'"') {
            return Some(quote);
        }
    }
}
