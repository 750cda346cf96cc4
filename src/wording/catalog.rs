//! How wording is declared. An entry that lacks a language, or a text that leaves out one of its
//! values, does not compile.

/// Makes a function of each `name(values) = "English", "Chinese";`.
macro_rules! messages {
    ($($(#[$doc:meta])* $name:ident($($value:ident),*) = $english:literal, $chinese:literal;)*) => {$(
        $(#[$doc])*
        pub fn $name($($value: impl std::fmt::Display),*) -> String {
            match $crate::wording::Language::current() {
                $crate::wording::Language::English => std::fmt::format(format_args!($english $(, $value = $value)*)),
                $crate::wording::Language::Chinese => std::fmt::format(format_args!($chinese $(, $value = $value)*)),
            }
        }
    )*};
}

/// Makes a function of each `name = "noun", "量词和名词";`, which gives `1 noun`, `2 nouns` or `2 量词和名词`.
macro_rules! counts {
    ($($name:ident = $english:literal, $chinese:literal;)*) => {$(
        pub fn $name(count: usize) -> String {
            match $crate::wording::Language::current() {
                $crate::wording::Language::English if count == 1 => format!("1 {}", $english),
                $crate::wording::Language::English => format!("{count} {}s", $english),
                $crate::wording::Language::Chinese => format!("{count} {}", $chinese),
            }
        }
    )*};
}
