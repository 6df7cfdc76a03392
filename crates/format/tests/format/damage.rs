use bosket_format::{FormatError, VERSION, from_bytes, from_json, read, to_bytes, to_json};
use bosket_model::ModelError;

use crate::models;

pub const HEADER: usize = 28;

/// A file with sound checksums around any body.
pub fn sealed(version: u32, body: &[u8]) -> Vec<u8> {
    let mut file = b"\x89BOSKET\n".to_vec();
    file.extend(version.to_le_bytes());
    file.extend((body.len() as u64).to_le_bytes());
    file.extend(crc32fast::hash(body).to_le_bytes());
    file.extend(crc32fast::hash(&file[8..]).to_le_bytes());
    [&file, body].concat()
}

#[test]
fn a_file_cut_anywhere_is_truncated() {
    let model = models::regression(3, |_| 1);
    for bytes in [&to_bytes(&model), to_json(&model).trim_end().as_bytes()] {
        for length in 1..bytes.len() {
            let error = read(&bytes[..length]).unwrap_err();
            assert!(matches!(error, FormatError::Truncated(at) if at == length), "{error}");
        }
    }
}

#[test]
fn any_flipped_bit_fails_the_checksum() {
    let bytes = to_bytes(&models::small());
    for bit in 0..8 * bytes.len() {
        let mut bytes = bytes.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(matches!(read(&bytes[..]), Err(FormatError::Checksum)), "bit {bit}");
    }
}

#[test]
fn a_newer_version_is_named() {
    assert!(matches!(from_bytes(&sealed(3, b"new")), Err(FormatError::NewerVersion(3))));
    let json = r#"{"format": "bosket", "version": 7, "other": []}"#;
    assert!(matches!(from_json(json), Err(FormatError::NewerVersion(7))));
}

#[test]
fn other_files_are_not_models() {
    for text in ["", "a,b\n1,2\n", "{}", "[1]", r#"{"format": 3, "version": "x"}"#] {
        assert!(matches!(read(text.as_bytes()), Err(FormatError::NotAModel)), "{text}");
    }
    assert!(matches!(read(std::io::repeat(0)), Err(FormatError::NotAModel)));
}

#[test]
fn edited_json_is_checked() {
    let json = to_json(&models::regression(3, |_| 1));
    let error = |old, new| from_json(&json.replacen(old, new, 1)).unwrap_err().to_string();
    assert!(error(r#""first_child":3"#, r#""first_child":0"#).contains("points back"));
    assert!(error(r#""feature":0"#, r#""feature":9"#).contains("does not exist"));
    let unsorted = to_json(&models::small()).replacen("Paris", "zebra", 1);
    assert!(from_json(&unsorted).unwrap_err().to_string().contains("unsorted"));
    assert!(error(r#""value":["#, r#""value":[1,"#).contains("number of values"));
    assert!(error(r#""split""#, r#""spilt""#).contains("spilt"));
}

#[test]
fn a_sealed_body_is_still_not_trusted() {
    let body = &to_bytes(&models::small())[HEADER..];
    let vast = |length: u64| [&[253][..], &length.to_le_bytes()].concat();
    let edits =
        [vec![0], vec![3], vec![250], vec![252, 255, 255, 255, 255], vast(1 << 44), vast(!0)];
    let mut cycles = 0;
    for at in 0..body.len() {
        for edit in &edits {
            match from_bytes(&sealed(VERSION, &[&body[..at], edit, &body[at + 1..]].concat())) {
                Ok(model) => assert_eq!(from_bytes(&to_bytes(&model)).unwrap(), model),
                Err(FormatError::Model(ModelError::Cycle { .. })) => cycles += 1,
                Err(FormatError::Malformed(_) | FormatError::Model(_) | FormatError::Schema(_)) => {
                }
                Err(FormatError::InvalidOutputs(_)) => {}
                Err(error) => panic!("{error}"),
            }
        }
    }
    assert!(cycles > 0);
}
