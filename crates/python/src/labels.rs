//! [`LabelType`] as a NumPy kind code and a size in bits, as `_labels.py` uses it.

use bosket::data::LabelType;

pub type LabelDtype = (char, u8);

pub fn to_label_dtype(label_type: LabelType) -> LabelDtype {
    match label_type {
        LabelType::Unspecified => ('O', 0),
        LabelType::Text => ('U', 0),
        LabelType::Bytes => ('S', 0),
        LabelType::Boolean => ('b', 0),
        LabelType::Int(bits) => ('i', bits),
        LabelType::UInt(bits) => ('u', bits),
        LabelType::Float(bits) => ('f', bits),
        LabelType::Datetime => ('M', 0),
    }
}

pub fn to_label_type((kind, bits): LabelDtype) -> LabelType {
    match kind {
        'U' => LabelType::Text,
        'S' => LabelType::Bytes,
        'b' => LabelType::Boolean,
        'i' => LabelType::Int(bits),
        'u' => LabelType::UInt(bits),
        'f' => LabelType::Float(bits),
        'M' => LabelType::Datetime,
        _ => LabelType::Unspecified,
    }
}
