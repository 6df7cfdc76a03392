//! Parquet files as record batches.

use std::io::{BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

use arrow_array::{ArrayRef, NullArray, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef, TimeUnit};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ProjectionMask};
use parquet::basic::Type as PhysicalType;
use parquet::errors::ParquetError;
use parquet::file::metadata::{FileMetaData, RowGroupMetaData};
use parquet::file::reader::{ChunkReader, Length};

use super::arrow::{BatchIterator, Records, is_readable, rows_at_a_time};
use crate::TableError;
use crate::sheet::Sheet;
use crate::source::Source;

/// The decoded size of a batch, above which it gets fewer rows.
const BATCH_BYTES: u64 = 4 << 20;

pub(crate) struct ParquetFile {
    bytes: Whole,
    /// The types that the file declares.
    pub schema: SchemaRef,
    /// Holds the types that are decoded: see [`select_decoded_type`].
    metadata: ArrowReaderMetadata,
    readable_columns: Vec<usize>,
}

/// A source that has been taken in to its end.
#[derive(Clone)]
struct Whole {
    source: Source,
    length: u64,
}

fn damaged(reason: impl ToString) -> TableError {
    TableError::damaged("Parquet file", reason)
}

impl Sheet {
    pub fn of_parquet(mut source: Source) -> Result<Self, TableError> {
        let bytes = Whole { length: source.seek(SeekFrom::End(0))?, source };
        let metadata = ArrowReaderMetadata::load(&bytes, Default::default()).map_err(damaged)?;
        let (schema, file) = (metadata.schema().clone(), metadata.metadata().file_metadata());
        let stored_schema = decode_stored_schema(file)?;
        let parquet_types = file.schema_descr().root_schema().get_fields();
        let decoded_fields = schema.fields().iter().zip(parquet_types).enumerate();
        let decoded_fields = decoded_fields.map(|(index, (field, parquet_type))| {
            let stored = stored_schema.as_ref().and_then(|schema| schema.fields().get(index));
            let is_int96 = parquet_type.is_primitive()
                && parquet_type.get_physical_type() == PhysicalType::INT96;
            let stored_type = stored.map(|field| field.data_type());
            let decoded_type = select_decoded_type(field.data_type(), stored_type, is_int96);
            Field::clone(field).with_data_type(decoded_type)
        });
        let decoded_schema = Arc::new(Schema::new(Vec::from_iter(decoded_fields)));
        let options = ArrowReaderOptions::new().with_schema(decoded_schema.clone());
        let metadata = ArrowReaderMetadata::try_new(metadata.metadata().clone(), options);

        // An unknown time zone shows only in the decoded type, which errors must therefore name.
        let fields = schema.fields().iter().zip(decoded_schema.fields());
        let fields =
            fields.map(|(field, decoded)| if is_readable(decoded) { field } else { decoded });
        let schema = Arc::new(Schema::new_with_metadata(
            Vec::from_iter(fields.cloned()),
            schema.metadata().clone(),
        ));
        let readable_columns =
            (0..schema.fields().len()).filter(|&index| is_readable(schema.field(index))).collect();
        let file = ParquetFile {
            bytes,
            schema: schema.clone(),
            metadata: metadata.map_err(damaged)?,
            readable_columns,
        };
        Self::of_records(&schema, Records::Parquet(file))
    }
}

/// The Arrow schema that the writer stored. The `parquet` crate ignores its time zone for a column
/// that was written in another time unit.
fn decode_stored_schema(file: &FileMetaData) -> Result<Option<Schema>, TableError> {
    let mut entries = file.key_value_metadata().into_iter().flatten();
    let entry = entries.find(|entry| entry.key == ARROW_SCHEMA_META_KEY);
    let Some(encoded) = entry.and_then(|entry| entry.value.as_ref()) else { return Ok(None) };
    let message = BASE64_STANDARD.decode(encoded).map_err(damaged)?;
    arrow_ipc::convert::try_schema_from_ipc_buffer(&message).map(Some).map_err(damaged)
}

/// The type to decode for a column for which the `parquet` crate infers `inferred`.
fn select_decoded_type(inferred: &DataType, stored: Option<&DataType>, is_int96: bool) -> DataType {
    use DataType::{Dictionary, Int32, Timestamp, Utf8View};
    match (inferred, stored) {
        (_, Some(Dictionary(_, stored))) => select_decoded_type(inferred, Some(stored), is_int96),
        // The declared key type can be too narrow for the values of a row group.
        (Dictionary(_, values), _) if values.is_string() => {
            Dictionary(Int32.into(), values.clone())
        }
        (Dictionary(_, values), _) => select_decoded_type(values, stored, is_int96),
        (Timestamp(unit, zone), _) => Timestamp(
            // Nanoseconds overflow outside the years 1677 to 2262.
            if is_int96 { TimeUnit::Microsecond } else { *unit },
            if let Some(Timestamp(_, zone @ Some(_))) = stored { zone } else { zone }.clone(),
        ),
        // Views share the bytes of a repeated string.
        _ if inferred.is_string() => Utf8View,
        _ => inferred.clone(),
    }
}

fn select_batch_size(group: &RowGroupMetaData, column_count: usize) -> usize {
    let sizes = group.columns().iter().map(|chunk| {
        chunk.uncompressed_size().max(chunk.unencoded_byte_array_data_bytes().unwrap_or(0))
    });
    let row_bytes = sizes.fold(0, i64::saturating_add) / group.num_rows().max(1);
    let max_rows = BATCH_BYTES.div_ceil(row_bytes.max(1).unsigned_abs());
    rows_at_a_time(column_count).min(max_rows as usize)
}

impl ParquetFile {
    pub fn count_rows(&self) -> u128 {
        let groups = self.metadata.metadata().row_groups().iter();
        groups.map(|group| u128::from(group.num_rows().unsigned_abs())).sum()
    }

    /// Whether a column's pages hold its Arrow dictionary as it was. Otherwise the dictionary is
    /// rebuilt in order of appearance, as the `parquet` crate also does when it writes.
    pub fn preserves_dictionary(&self, column: usize) -> bool {
        let (metadata, schema) = (self.metadata.metadata(), self.metadata.parquet_schema());
        let leaf =
            (0..schema.num_columns()).find(|&leaf| schema.get_column_root_idx(leaf) == column);
        let has_dictionary = |group: &RowGroupMetaData| {
            leaf.is_some_and(|leaf| group.column(leaf).dictionary_page_offset().is_some())
        };
        let writer = metadata.file_metadata().created_by().unwrap_or_default();
        !writer.starts_with("parquet-rs") && metadata.row_groups().iter().all(has_dictionary)
    }

    /// Batches of all columns. Those that cannot be read are not decoded, and hold nulls.
    pub fn read_batches(&self) -> BatchIterator {
        let batches = self.read_columns(&self.readable_columns);
        let (readable, column_count) = (self.readable_columns.clone(), self.schema.fields().len());
        if readable.len() == column_count {
            return batches;
        }
        Box::new(batches.map(move |batch| {
            let batch = batch?;
            let mut columns =
                vec![Arc::new(NullArray::new(batch.num_rows())) as ArrayRef; column_count];
            readable.iter().zip(batch.columns()).for_each(|(&i, array)| columns[i] = array.clone());
            RecordBatch::try_from_iter(columns.into_iter().map(|array| ("", array)))
                .map_err(damaged)
        }))
    }

    /// Batches of the columns at `indices`. No batch spans two row groups, because that would
    /// expand their dictionaries and lose the order of the categories.
    pub fn read_columns(&self, indices: &[usize]) -> BatchIterator {
        let (bytes, metadata, column_count) =
            (self.bytes.clone(), self.metadata.clone(), indices.len());
        let mask = ProjectionMask::roots(metadata.parquet_schema(), indices.iter().copied());
        Box::new((0..metadata.metadata().num_row_groups()).flat_map(
            move |group| -> BatchIterator {
                let batch_size =
                    select_batch_size(metadata.metadata().row_group(group), column_count);
                let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(
                    bytes.clone(),
                    metadata.clone(),
                )
                .with_row_groups(vec![group])
                .with_projection(mask.clone())
                .with_batch_size(batch_size);
                match reader.build() {
                    Ok(reader) => Box::new(reader.map(|batch| batch.map_err(damaged))),
                    Err(error) => Box::new(std::iter::once(Err(damaged(error)))),
                }
            },
        ))
    }
}

impl Length for Whole {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for Whole {
    type T = BufReader<Source>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        let mut source = self.source.clone();
        source.seek(SeekFrom::Start(start))?;
        Ok(BufReader::new(source))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        if length as u64 > self.length.saturating_sub(start) {
            return Err(ParquetError::EOF("the file is cut short".into()));
        }
        let mut bytes = vec![0; length];
        self.get_read(start)?.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
