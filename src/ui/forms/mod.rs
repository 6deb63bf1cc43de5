//! Form controls that edit a copy of a value. The panel compares the copy with the original and dispatches the edit.

mod actions;
mod controls;
mod fields;
mod list_edit;
mod paths;
mod rules;

pub use actions::{FACING_OPTIONS, edit_actions, focus_first_action};
pub use controls::{
    ROLE_OPTIONS, edit_buffered_text, edit_color, edit_name_list, edit_number, edit_number_pair, edit_opacity,
    edit_optional_color, edit_text, edit_text_on_blur, select_variant, show_combo_box, show_row, show_section,
};
pub use fields::{edit_fields, edit_typed_fields, edit_value};
pub use list_edit::ListEdit;
pub use paths::{edit_directory_path, edit_file_path, is_drop_target_focused};
pub use rules::edit_rules;
