//! The built-in templates, and rendering them or a project's overrides.

use crate::{
    model::{Code, Language, Result},
    wording::format as say,
};
use minijinja::{Environment, UndefinedBehavior, value::Serde};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    Issue,
    Solution,
    Summary,
    Agents,
    Brief,
}

macro_rules! built_in {
    ($name:literal) => {
        (
            $name,
            include_str!(concat!("../../templates/en/", $name)),
            include_str!(concat!("../../templates/zh/", $name)),
        )
    };
}

impl Template {
    fn parts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Issue => built_in!("issue.md"),
            Self::Solution => built_in!("solution.md"),
            Self::Summary => built_in!("integration-summary.md"),
            Self::Agents => built_in!("agents.md"),
            Self::Brief => built_in!("brief.md"),
        }
    }

    /// The name of the file that overrides it.
    pub fn file_name(self) -> &'static str {
        self.parts().0
    }

    pub fn built_in(self, language: Language) -> &'static str {
        match language {
            Language::English => self.parts().1,
            Language::Chinese => self.parts().2,
        }
    }

    pub fn render(self, source: &str, values: &serde_json::Value) -> Result<String> {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        let source = source
            .trim_start_matches(super::splice::BOM)
            .replace("\r\n", "\n");
        environment
            .render_named_str(self.file_name(), &source, Serde(values))
            .map_err(|error| {
                let path = format!("{}/{}", super::layout::TEMPLATES, self.file_name());
                Code::BadSettings.error(say::bad_template(error), say::correct_or_remove(path))
            })
    }
}
