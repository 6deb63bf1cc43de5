//! Typed messages in the language of the window.

use std::borrow::Cow;

use crate::message::Localize;

/// Formats `message` in the current language, using the tables in `assets/locales/messages`.
pub fn localize_message(message: &(impl Localize + ?Sized)) -> String {
    localize_in(&rust_i18n::locale(), message)
}

/// Formats `message` in `locale`. A key with no translation keeps its English template.
pub fn localize_in(locale: &str, message: &(impl Localize + ?Sized)) -> String {
    message.localize(&|key| crate::_rust_i18n_try_translate(locale, key).map(|text| Cow::Owned(text.into_owned())))
}
