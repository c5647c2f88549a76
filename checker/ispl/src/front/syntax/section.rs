//! The sections of a file.

use gainsay_base::nearest;

/// In the order that they are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Section {
    Semantics,
    Agent,
    Obsvars,
    Lobsvars,
    Vars,
    RedStates,
    Actions,
    Protocol,
    Evolution,
    Evaluation,
    InitStates,
    Groups,
    Fairness,
    Formulae,
}

impl Section {
    pub(crate) const ALL: [Self; 14] = [
        Self::Semantics,
        Self::Agent,
        Self::Obsvars,
        Self::Lobsvars,
        Self::Vars,
        Self::RedStates,
        Self::Actions,
        Self::Protocol,
        Self::Evolution,
        Self::Evaluation,
        Self::InitStates,
        Self::Groups,
        Self::Fairness,
        Self::Formulae,
    ];

    /// The section that a keyword opens.
    pub(crate) fn of(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|section| section.keyword() == word)
    }

    /// The section whose keyword a word is, or is a slip for.
    pub(crate) fn resembling(word: &str) -> Option<Self> {
        Self::of(word).or_else(|| Self::of(nearest(word, Self::ALL.map(Self::keyword))?))
    }

    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::Semantics => "Semantics",
            Self::Agent => "Agent",
            Self::Obsvars => "Obsvars",
            Self::Lobsvars => "Lobsvars",
            Self::Vars => "Vars",
            Self::RedStates => "RedStates",
            Self::Actions => "Actions",
            Self::Protocol => "Protocol",
            Self::Evolution => "Evolution",
            Self::Evaluation => "Evaluation",
            Self::InitStates => "InitStates",
            Self::Groups => "Groups",
            Self::Fairness => "Fairness",
            Self::Formulae => "Formulae",
        }
    }

    /// Whether it is one statement, like `Actions = {a};`, and so has no `end`.
    pub(crate) fn is_statement(self) -> bool {
        matches!(self, Self::Semantics | Self::Lobsvars | Self::Actions)
    }

    /// Whether it stands inside an agent.
    pub(crate) fn is_in_agent(self) -> bool {
        (Self::Obsvars..=Self::Evolution).contains(&self)
    }

    pub(crate) fn has_formulas(self) -> bool {
        matches!(self, Self::Fairness | Self::Formulae)
    }

    /// What follows the keyword in its heading.
    pub(crate) fn colon(self) -> &'static str {
        if self.is_in_agent() && !self.is_statement() { ":" } else { "" }
    }

    /// What one of its statements looks like.
    pub(crate) fn pattern(self) -> &'static str {
        match self {
            Self::Semantics => "Semantics = SingleAssignment;",
            Self::Agent => "Agent Name",
            Self::Obsvars | Self::Vars => "name : type;",
            Self::Lobsvars => "Lobsvars = {variable, ...};",
            Self::RedStates | Self::InitStates => "condition;",
            Self::Actions => "Actions = {action, ...};",
            Self::Protocol => "condition : {action, ...};",
            Self::Evolution => "variable = value if condition;",
            Self::Evaluation => "name if condition;",
            Self::Groups => "name = {Agent, ...};",
            Self::Fairness | Self::Formulae => "formula;",
        }
    }
}
