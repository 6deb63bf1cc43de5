//! The reasons why the editor does not complete an operation on a file.

use super::ErrorKind;
use crate::message::define_messages;

define_messages! {
    /// The reason why the editor did not open, save, export or delete a file.
    #[derive(Debug)]
    #[non_exhaustive]
    pub enum EditorError {
        JobPanicked { payload: String } => "an internal error in mapchip stopped the job: {payload}",
        UnreadableSave { source: Box<ErrorKind> } => "is not saved, because it would not open again: {source}",
        ChangedDuringSave => "is not saved, because another program changed it during the save",
        Serialization { reason: String } => "cannot be serialized: {reason}",
        WrongExtension { expected: String } => "the name must end in .{expected}",
        OpenInEditor => "is open in the editor; close it before saving over it",
        PathTaken => "already exists",
        NoHistoryDirectory => "is not deleted, because there is no local history directory for a backup",
        StaleReference { old_name: String } => "still refers to {old_name}",
        WrongFileKind { missing_name: String } => "is not the same kind of file as {missing_name}",
        NotTileset => "is not a tileset or an image",
        NoDocument => "contains no document",
        NoConvertibleMap => "contains no map that can be converted",
        UnrelatedOutput =>
            "is not an earlier output of this export, and was not overwritten; move it, or replace it from the Export dialog",
        OutputIsSymlink => "is a symbolic link, which export_on_save does not follow",
        ReservedOutputName => "is a file name that mapchip reserves; rename the map",
    }
}
