//! The type of a target's class labels.

/// The type that class labels had before they were converted to text. It changes no prediction,
/// and lets an interface such as Python restore the labels of a saved model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LabelType {
    /// Only the text is known, as for labels from a CSV file.
    #[default]
    Unspecified,
    /// Strings, even if they spell numbers.
    Text,
    /// Byte strings as UTF-8, with `\\` for a backslash and `\xff` for an invalid byte.
    Bytes,
    /// `true` and `false`, in any letter case.
    Boolean,
    /// Signed integers of this many bits.
    Int(u8),
    /// Unsigned integers of this many bits.
    UInt(u8),
    /// Floating-point numbers of this many bits.
    Float(u8),
    /// Dates or timestamps in ISO 8601, without a time zone.
    Datetime,
}
