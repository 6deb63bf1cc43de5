//! Decodes the GIDs of a tile layer row by row, from CSV or from optionally compressed Base64.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::bufread::{GzDecoder, ZlibDecoder};

use crate::error::{ErrorKind, ImportError};
use crate::format::import::tiled::syntax::element::{Element, ElementError};
use crate::geometry::{CellPoint, CellRect, CellSize};
use crate::model::limits;

/// A separately encoded rectangle of cells: an entire layer, or one chunk of an infinite layer.
pub struct DataBlock<'a> {
    data: &'a Element,
    text_element: &'a Element,
    pub area: CellRect,
}

/// Returns the data blocks of `layer`. Their size defaults to `map_size`.
pub fn list_data_blocks(layer: &Element, map_size: CellSize) -> Result<Vec<DataBlock<'_>>, ElementError> {
    let Some(data) = layer.find_child("data") else { return Ok(Vec::new()) };
    let create_block = |text_element, size_element: &Element, origin| {
        let read_dimension = |name, default| {
            size_element.attribute(name).map_or(Ok(default), |_| size_element.parse_integer(name, limits::MAP_SIDE))
        };
        let size = CellSize::new(read_dimension("width", map_size.width)?, read_dimension("height", map_size.height)?);
        Ok(DataBlock { data, text_element, area: CellRect::from_origin_and_size(origin, size) })
    };
    if !data.text.trim_ascii().is_empty() {
        return Ok(vec![create_block(data, layer, CellPoint::zero())?]);
    }
    let read_origin = |chunk: &Element| {
        Ok(CellPoint::new(chunk.parse_integer("x", limits::OFFSET)?, chunk.parse_integer("y", limits::OFFSET)?))
    };
    data.find_children("chunk").map(|chunk| create_block(chunk, chunk, read_origin(chunk)?)).collect()
}

impl DataBlock<'_> {
    /// Calls `visit` with the position of the first cell and the GIDs of each row. Stops at the first error.
    pub fn for_each_row(
        &self,
        visit: impl FnMut(CellPoint, &[u32]) -> Result<(), ErrorKind>,
    ) -> Result<(), ElementError> {
        let text = self.text_element.text.as_bytes();
        match self.data.attribute_or_empty("encoding") {
            "" | "csv" => self.decode_rows(CsvGidReader(text), visit),
            "base64" => self.decode_base64_rows(text, visit),
            other => Err(ImportError::UnsupportedEncoding { encoding: other.into() }.into()),
        }
        .map_err(|error| self.text_element.create_error(error))
    }

    fn decode_base64_rows(
        &self,
        text: &[u8],
        visit: impl FnMut(CellPoint, &[u32]) -> Result<(), ErrorKind>,
    ) -> Result<(), ErrorKind> {
        let encoded: Vec<u8> = text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let bytes = STANDARD_PAD_INDIFFERENT
            .decode(encoded)
            .map_err(|error| ImportError::InvalidBase64 { reason: error.to_string() })?;
        let bytes = bytes.as_slice();
        let stream: Box<dyn Read> = match self.data.attribute_or_empty("compression") {
            "" => Box::new(bytes),
            "zlib" => Box::new(ZlibDecoder::new(bytes)),
            "gzip" => Box::new(GzDecoder::new(bytes)),
            "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(bytes).map_err(create_decompression_error)?),
            other => return Err(ImportError::UnsupportedCompression { compression: other.into() }.into()),
        };
        // Buffered, since rows are often short and small reads from a decompressor are slow.
        self.decode_rows(BinaryGidReader(io::BufReader::with_capacity(1 << 14, stream)), visit)
    }

    fn decode_rows(
        &self,
        mut reader: impl GidReader,
        mut visit: impl FnMut(CellPoint, &[u32]) -> Result<(), ErrorKind>,
    ) -> Result<(), ErrorKind> {
        let CellSize { width, height, .. } = self.area.size();
        let mut row = vec![0; width as usize];
        for y in self.area.y_range() {
            if !reader.read_row(&mut row).map_err(|error| ImportError::InRow { row: y, source: Box::new(error) })? {
                return Err(ImportError::TruncatedLayerData { row: y, width, height }.into());
            }
            visit(CellPoint::new(self.area.min.x, y), &row)?;
        }
        if reader.read_row(&mut [0])? {
            return Err(ImportError::ExcessLayerData { width, height }.into());
        }
        Ok(())
    }
}

fn create_decompression_error(error: impl std::fmt::Display) -> ImportError {
    ImportError::Decompression { reason: error.to_string() }
}

trait GidReader {
    /// Fills `row` with the next GIDs. Returns `false` if the data ends first.
    fn read_row(&mut self, row: &mut [u32]) -> Result<bool, ImportError>;
}

struct BinaryGidReader<R>(R);

impl<R: Read> GidReader for BinaryGidReader<R> {
    fn read_row(&mut self, row: &mut [u32]) -> Result<bool, ImportError> {
        let result = self.0.read_exact(bytemuck::cast_slice_mut(row));
        for gid in row.iter_mut() {
            *gid = u32::from_le(*gid);
        }
        match result {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
            _ => result.map(|()| true).map_err(create_decompression_error),
        }
    }
}

struct CsvGidReader<'a>(&'a [u8]);

impl GidReader for CsvGidReader<'_> {
    fn read_row(&mut self, row: &mut [u32]) -> Result<bool, ImportError> {
        let mut rest = self.0;
        for gid in row {
            let token = rest.trim_ascii_start();
            let (mut value, mut after) = (0_u64, token);
            while let [digit @ b'0'..=b'9', tail @ ..] = after
                && value <= u32::MAX.into()
            {
                (value, after) = (value * 10 + u64::from(digit - b'0'), tail);
            }
            rest = match (after.trim_ascii_start(), u32::try_from(value)) {
                _ if token.is_empty() => return Ok(false),
                ([b',', tail @ ..] | tail @ [], Ok(_)) if after.len() < token.len() => tail,
                // Map generators often write integers with a `.0` suffix.
                ([b'.', b'0', tail @ ..], Ok(_)) if matches!(tail.trim_ascii_start(), [] | [b',', ..]) => {
                    tail.trim_ascii_start().get(1..).unwrap_or_default()
                }
                _ => {
                    let token: Vec<u8> = token.iter().copied().take_while(|&byte| byte != b',').take(24).collect();
                    return Err(ImportError::InvalidGid { found: String::from_utf8_lossy(token.trim_ascii()).into() });
                }
            };
            *gid = value as u32;
        }
        self.0 = rest;
        Ok(true)
    }
}
