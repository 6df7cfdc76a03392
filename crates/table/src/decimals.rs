//! The usual number, such as `-12.5`, read many cells at a time and without a branch.
//!
//! The digits make a whole number and the place of the point a power of ten. A float holds both
//! exactly, so their quotient is correctly rounded (Clinger, 1990).

use fearless_simd::{Level, dispatch};

use crate::notation::Signs;

/// How many cells are read together.
pub(crate) const BLOCK: usize = 64;
/// The most bytes in a usual number, apart from its minus sign.
const LONGEST: u64 = 15;
const EACH_BYTE: u64 = u64::MAX / 0xff;

/// Some cells, and what they come to.
pub(crate) struct Decimals {
    /// The 16 bytes up to the end of each cell, of which the first may belong to other cells.
    tails: [[u64; 2]; BLOCK],
    lengths: [u64; BLOCK],
    /// The first and last eight places of each number, a byte for each.
    digits: [[u64; BLOCK]; 2],
    points: [[u64; BLOCK]; 2],
    /// NaN for a gap, and meaningless for any other cell that is not a usual number.
    pub values: [f64; BLOCK],
    /// The bits of [`Signs`]. All are set for a cell that is not a usual number.
    signs: [u64; BLOCK],
}

impl Decimals {
    pub fn new() -> Self {
        let ([lengths, signs], [digits, points]) = ([[0; BLOCK]; 2], [[[0; BLOCK]; 2]; 2]);
        Self { tails: [[0; 2]; BLOCK], lengths, digits, points, values: [0.0; BLOCK], signs }
    }

    /// Reads up to [`BLOCK`] cells, each given as the bytes up to its end and its length. Gives a
    /// bit for each that is not [routine](Self::is_routine).
    #[inline]
    pub fn read<'a>(
        &mut self,
        cells: impl ExactSizeIterator<Item = (Option<&'a [u8; 16]>, usize)>,
        known: Signs,
    ) -> u64 {
        // Whole vectors leave no remainder to be read one by one.
        let (count, padded) = (cells.len(), cells.len().next_multiple_of(8));
        let mut longest = 0;
        for ((last, bytes), (tail, length)) in
            cells.zip(self.tails.iter_mut().zip(&mut self.lengths))
        {
            (*tail, *length) = match last.map(|&last| u128::from_le_bytes(last)) {
                Some(last) => ([last as u64, (last >> 64) as u64], bytes as u64),
                None => ([0; 2], LONGEST + 1),
            };
            longest = longest.max(*length);
        }
        dispatch!(Level::new(), _simd => {
            if longest <= 8 { self.convert::<true>(padded) } else { self.convert::<false>(padded) }
            let unknown = !u64::from(known.bits());
            let signs = self.signs[..count].iter().zip(0..);
            signs.fold(0, |all, (signs, at)| all | u64::from(signs & unknown != 0) << (at % 64))
        })
    }

    /// Whether a cell is a gap, or a usual number that shows no more than the `known` signs.
    pub fn is_routine(&self, cell: usize, known: Signs) -> bool {
        self.signs[cell] & !u64::from(known.bits()) == 0
    }

    /// These loops compile to vector instructions. As one, each step would wait on the last. Where
    /// all cells are `SHORT`, the work on their first eight places falls away.
    #[inline(always)]
    fn convert<const SHORT: bool>(&mut self, count: usize) {
        let cells = 0..count.min(BLOCK);
        let ([early, late], [early_point, late_point]) = (&mut self.digits, &mut self.points);
        let pair = |early: u64, late: u64| [if SHORT { 0 } else { early }, late];
        for at in cells.clone() {
            let tail = pair(self.tails[at][0], self.tails[at][1]);
            let length = if SHORT { self.lengths[at].min(8) } else { self.lengths[at] };
            ([early[at], late[at]], self.lengths[at], self.values[at]) = unsigned(tail, length);
        }
        for at in cells.clone() {
            let (digits, point, is_usual) =
                without_point(pair(early[at], late[at]), self.lengths[at]);
            ([early[at], late[at]], [early_point[at], late_point[at]]) = (digits, point);
            self.signs[at] = if is_usual { 0 } else { u64::MAX };
        }
        for at in cells {
            let (digits, point) =
                (pair(early[at], late[at]), pair(early_point[at], late_point[at]));
            let (size, signs) = quotient(digits, point, self.lengths[at]);
            // Nothing, or a minus sign alone.
            let is_gap = self.lengths[at] == 0;
            self.values[at] = if is_gap { f64::NAN } else { size.copysign(self.values[at]) };
            self.signs[at] = if is_gap { 0 } else { self.signs[at] | signs };
        }
    }
}

/// The digits of a cell after any minus sign, their length, and 1 or -1.
#[inline(always)]
fn unsigned([early, late]: [u64; 2], length: u64) -> ([u64; 2], u64, f64) {
    let first = if length > 8 { early } else { late } >> (length.wrapping_neg() % 8 * 8);
    let is_negative = (first & 0xff == u64::from(b'-')) & (length > 0);
    let length = length - u64::from(is_negative);
    let digits = [digits(early, length.saturating_sub(8)), digits(late, length)];
    (digits, length, if is_negative { -1.0 } else { 1.0 })
}

/// The digits alone, a 1 in the place where the point was, and whether that was all there was.
#[inline(always)]
fn without_point([early, late]: [u64; 2], length: u64) -> ([u64; 2], [u64; 2], bool) {
    let (early_point, late_point) = (non_digits(early), non_digits(late));
    let points = early_point << 1 | late_point;
    let is_usual = (points & points.wrapping_sub(1) == 0)
        & are_points(early, early_point)
        & are_points(late, late_point)
        & (length > u64::from(points != 0))
        & (length <= LONGEST);

    // The digits before the point move up into its place.
    let up_to = |point: u64| if point == 0 { 0 } else { (point << 8).wrapping_sub(1) };
    let moved = if late_point == 0 { up_to(early_point) } else { u64::MAX };
    let digits = [
        early & !moved | early << 8 & moved,
        late & !up_to(late_point) | (late << 8 | early >> 56) & up_to(late_point),
    ];
    (digits, [early_point, late_point], is_usual)
}

/// The size of a number, and the bits of its signs.
#[inline(always)]
fn quotient(digits: [u64; 2], point: [u64; 2], length: u64) -> (f64, u64) {
    let has_point = point[0] | point[1] != 0;
    // The point, read as a 1 with zeros after it, is the power of ten.
    let (mantissa, scale) = (whole(digits), if has_point { whole(point) } else { 1.0 });
    let starts_with = |bytes, least| (length == bytes) & (mantissa >= least);
    let could_be_thousands =
        (scale == 1e3) & (starts_with(5, 1e3) | starts_with(6, 1e4) | starts_with(7, 1e5));
    let sign = |is_shown, sign: Signs| if is_shown { u64::from(sign.bits()) } else { 0 };
    let signs = sign(could_be_thousands, Signs::OPEN_POINT)
        | sign(has_point & !could_be_thousands, Signs::POINT)
        | sign(could_be_thousands & (digits[1] >> 56 == 0), Signs::TRAILING_ZERO)
        | sign(!has_point & (mantissa > 0.0), Signs::INTEGER)
        | sign(!has_point & (mantissa >= 100.0), Signs::LARGE_INTEGER)
        | sign(mantissa > 0.0, Signs::NO_PERCENT);
    (mantissa / scale, signs)
}

/// The last `count` of eight characters as digits, with zeros before them.
#[inline(always)]
fn digits(text: u64, count: u64) -> u64 {
    let before = if count < 8 { u64::MAX >> (count * 8) } else { 0 };
    (text ^ (EACH_BYTE * u64::from(b'0'))) & !before
}

/// A 1 in each byte that is above 9. A byte that is not ASCII may mark the next one too.
#[inline(always)]
fn non_digits(digits: u64) -> u64 {
    (digits.wrapping_add(EACH_BYTE * (0x80 - 10)) | digits) >> 7 & EACH_BYTE
}

#[inline(always)]
fn are_points(digits: u64, marked: u64) -> bool {
    (digits ^ (EACH_BYTE * u64::from(b'.' ^ b'0'))) & (marked << 8).wrapping_sub(marked) == 0
}

/// The number that 16 digits spell.
#[inline(always)]
fn whole([early, late]: [u64; 2]) -> f64 {
    eight(early) * 1e8 + eight(late)
}

#[inline(always)]
fn eight(digits: u64) -> f64 {
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    f64::from((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i32)
}

#[cfg(test)]
mod tests {
    use bosket_data::Notation;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::number;

    fn random_cell(random: &mut Xoshiro256PlusPlus, longest: usize) -> Vec<u8> {
        let digits = *[&b"0123456789"[..], b"0001", b"9"].choose(random).unwrap();
        let length = random.random_range(0..=longest);
        let mut cell = Vec::from_iter((0..length).map(|_| *digits.choose(random).unwrap()));
        for (byte, chance) in [(b'.', 0.8), (b'.', 0.03), (b'-', 0.03), (random.random(), 0.2)] {
            if random.random_bool(chance) {
                cell.insert(random.random_range(0..=cell.len()), byte);
            }
        }
        [&b"-"[..random.random_range(0..2)], &cell].concat()
    }

    fn is_usual(cell: &[u8]) -> bool {
        let cell = cell.strip_prefix(b"-").unwrap_or(cell);
        let digits = cell.iter().filter(|byte| byte.is_ascii_digit()).count();
        let is_plain = digits + usize::from(cell.contains(&b'.')) == cell.len();
        digits > 0 && is_plain && cell.len() as u64 <= LONGEST
    }

    #[test]
    fn usual_numbers_equal_the_standard_parser_bit_for_bit_and_all_else_is_passed_on() {
        let (mut random, mut decimals, mut usual) =
            (Xoshiro256PlusPlus::seed_from_u64(1), Decimals::new(), 0);
        for longest in [17, 17, 5, 6].repeat(4000) {
            let count = random.random_range(1..=BLOCK);
            let cells = Vec::from_iter((0..count).map(|_| random_cell(&mut random, longest)));
            let after_noise = |cell: &Vec<u8>| [&random.random::<[u8; 16]>()[..], cell].concat();
            let texts = Vec::from_iter(cells.iter().map(after_noise));
            let tails = texts.iter().map(|text| (text.last_chunk(), text.len() - 16));
            let unusual = decimals.read(tails, Signs::all());
            for (at, cell) in cells.iter().enumerate() {
                let text = String::from_utf8_lossy(cell);
                let is_gap = matches!(&*text, "" | "-");
                assert_eq!(
                    decimals.is_routine(at, Signs::all()),
                    is_usual(cell) || is_gap,
                    "{text}"
                );
                assert_eq!(unusual >> at & 1 == 0, is_usual(cell) || is_gap, "{text}");
                assert!(!is_gap || (decimals.values[at].is_nan() && decimals.signs[at] == 0));
                if is_usual(cell) {
                    let expected = text.parse::<f64>().unwrap();
                    assert_eq!(decimals.values[at].to_bits(), expected.to_bits(), "{text}");
                    let (_, signs) = number::read(cell, Notation::DecimalPoint).unwrap();
                    assert_eq!(decimals.signs[at], u64::from(signs.bits()), "{text}");
                    usual += 1;
                }
            }
        }
        assert!(usual > 150_000, "{usual}");
    }
}
