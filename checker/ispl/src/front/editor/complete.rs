//! What could be typed at the cursor.

use gainsay_base::{Completion, SymbolKind};

use super::cursor::{Cursor, Line};
use super::snippets::{self, keywords};
use super::type_name;
use crate::front::directives::VOCABULARY;
use crate::front::scope::{self, Names};
use crate::front::syntax::{Operator, Section};
use crate::front::view::View;
use crate::model::{AgentId, Domain, ENVIRONMENT, Logic, VarId};

/// With more variables than this in all, a menu has the agents' names, and those after a `.`.
const QUALIFIED: usize = 300;

fn name(label: impl Into<String>, kind: SymbolKind, detail: impl Into<String>) -> Completion {
    Completion { label: label.into(), detail: detail.into(), kind, snippet: None }
}

fn names(names: &Names, kind: SymbolKind, detail: &str) -> Vec<Completion> {
    names.iter().map(|(_, label)| name(label, kind, detail)).collect()
}

impl View<'_> {
    pub(crate) fn complete(&self, offset: u32) -> Vec<Completion> {
        match self.cursor(offset) {
            None => Vec::new(),
            Some(Cursor::Comment(text)) => {
                keywords(VOCABULARY.continuations(text.trim_start_matches('-')))
            }
            Some(Cursor::Heading(agent, after)) => self.headings(agent, after),
            Some(Cursor::End(section)) => keywords(&[section.keyword()]),
            Some(Cursor::AgentName) if self.agents().any(|agent| agent == ENVIRONMENT) => {
                Vec::new()
            }
            Some(Cursor::AgentName) => keywords(&["Environment"]),
            Some(Cursor::Line(line)) => {
                let mut all = self.in_line(&line);
                if line.before.is_empty() {
                    all.extend(snippets::line(line.section));
                }
                all
            }
        }
    }

    /// The sections that can follow the piece `after`, and are not there yet.
    fn headings(&self, agent: Option<AgentId>, after: Option<usize>) -> Vec<Completion> {
        let is_before = |start: usize| Some(start) <= after;
        let blocks: Vec<_> = self.layout.blocks_of(agent).collect();
        let follows_agent =
            self.layout.agents.iter().any(|it| !it.pieces.is_empty() && is_before(it.pieces.start));
        let last =
            blocks.iter().rfind(|block| is_before(block.pieces.start)).map(|block| block.section);
        let fits = |section: &Section| {
            let is_meant = match section {
                Section::Semantics => after.is_none(),
                Section::Obsvars => agent == Some(ENVIRONMENT),
                Section::Lobsvars => agent != Some(ENVIRONMENT),
                _ => agent.is_some() || follows_agent || *section == Section::Agent,
            };
            is_meant
                && section.is_in_agent() == agent.is_some()
                && Some(*section) > last
                && blocks.iter().all(|block| block.section != *section)
        };
        let sections = Section::ALL.into_iter().filter(fits).map(snippets::section);
        sections.chain(agent.map(|_| snippets::end(Section::Agent))).collect()
    }

    fn in_line(&self, line: &Line) -> Vec<Completion> {
        use Section::{Actions, Evaluation, Groups, Lobsvars, Obsvars, Protocol, Semantics, Vars};
        let unlisted = |mut all: Vec<Completion>| {
            let listed = line.before.iter().rev().take_while(|token| token.text != "{");
            let listed: rustc_hash::FxHashSet<_> = listed.map(|token| token.text).collect();
            all.retain(|it| !listed.contains(it.label.as_str()));
            all
        };
        match (line.section, line.behind(1), line.agent) {
            (Semantics, "=", _) => keywords(&["SingleAssignment", "MultiAssignment"]),
            (Obsvars | Vars, ":", _) => snippets::types(),
            (Lobsvars, "{" | ",", _) => {
                let obsvars = self.variables(ENVIRONMENT).obsvars;
                unlisted(self.variables_of(ENVIRONMENT, false, |variable| variable.1 >= obsvars))
            }
            (Protocol, "{" | ",", Some(agent)) => unlisted(self.action_names(agent)),
            (Groups, "{" | ",", _) => unlisted(self.agent_names()),
            (Semantics | Obsvars | Vars | Lobsvars | Actions | Groups, ..)
            | (Evaluation, "", _) => Vec::new(),
            (Protocol, ..) if line.has(":") => Vec::new(),
            (Evaluation, ..) if !line.has("if") => keywords(&["if"]),
            (_, ".", _) => self.members(line),
            _ if line.is_formula() => self.in_formula(line),
            _ if line.wants_operand(1) => self.operands(line),
            (Section::Evolution, ..) if !line.has("if") => keywords(&["if", "and"]),
            _ => keywords(&["and", "or"]),
        }
    }

    fn in_formula(&self, line: &Line) -> Vec<Completion> {
        let logic = match line.before.first().map(|token| token.text) {
            Some("LTL") => Logic::Ltl,
            Some("CTL*") => Logic::CtlStar,
            _ => Logic::Ctl,
        };
        let groups = || names(scope::groups(self.db()), SymbolKind::Group, "group");
        match (line.behind(2), line.behind(1)) {
            ("K" | "O", "(") => self.agent_names(),
            ("GK" | "DK" | "GCK", "(") => groups(),
            (_, "<") if line.wants_operand(2) => groups(),
            (_, ">") if line.behind(3) == "<" => snippets::goals(),
            (_, text) if matches!(Operator::of(text), Some(Operator::Compare(_))) => {
                self.operands(line)
            }
            _ if line.wants_operand(1) => {
                let mut all =
                    names(scope::propositions(self.db()), SymbolKind::Proposition, "proposition");
                all.extend(snippets::operators(logic, line.section));
                all.extend(self.agent_names());
                all
            }
            _ if logic == Logic::Ctl && !line.has("(") => keywords(&["and", "or"]),
            _ => keywords(&["and", "or", "U"]),
        }
    }

    /// What can follow an agent's name and a `.`.
    fn members(&self, line: &Line) -> Vec<Completion> {
        let Some(&owner) = scope::directory(self.db()).ids.get(line.behind(2)) else {
            return Vec::new();
        };
        let mut all = match line.agent {
            Some(agent) if agent == owner => return Vec::new(),
            Some(agent) => self.variables_of(owner, false, |variable| self.sees(agent, variable)),
            None => self.variables_of(owner, false, |_| true),
        };
        if line.sees_actions() {
            all.extend(keywords(&["Action"]));
        } else if line.is_formula() {
            all.splice(..0, keywords(&["RedStates", "GreenStates"]));
        }
        all
    }

    fn operands(&self, line: &Line) -> Vec<Completion> {
        let is_compared = matches!(Operator::of(line.behind(1)), Some(Operator::Compare(_)));
        let owner = match line.behind(3) {
            "." => scope::directory(self.db()).ids.get(line.behind(4)).copied(),
            _ => line.agent,
        };
        if let Some(owner) = owner.filter(|_| is_compared) {
            if line.behind(2) == "Action" {
                return self.action_names(owner);
            }
            if let Some(index) = self.variables(owner).names.get(line.behind(2)) {
                return self.values(line, VarId(owner, index));
            }
        }
        let is_target = line.section == Section::Evolution
            && !line.has("if")
            && line
                .before
                .iter()
                .rev()
                .take_while(|token| token.text != "and")
                .all(|token| token.text == "(");
        if let Some(agent) = line.agent.filter(|_| is_target) {
            return self.variables_of(agent, false, |_| true);
        }
        let mut all = self.visible(line, |_| true);
        if line.sees_actions() {
            all.extend(keywords(&["Action"]));
            let others = self.agents().filter(|&agent| Some(agent) != line.agent);
            all.extend(others.map(|it| {
                snippets::keyword(&format!("{}.Action", self.agent_name(it)), "what it does")
            }));
        }
        all
    }

    /// The values of a variable's type, and then the other variables of that type.
    fn values(&self, line: &Line, variable: VarId) -> Vec<Completion> {
        let domain_of =
            |VarId(agent, index)| self.variables(agent).domains[index as usize].as_ref();
        let domain = domain_of(variable);
        let labels = match domain {
            Some(Domain::Boolean) => vec!["true".to_owned(), "false".to_owned()],
            Some(Domain::Enumeration(labels)) => labels.clone(),
            Some(&Domain::Range(low, high)) if high - low < 10 => {
                (low..=high).map(|it| it.to_string()).collect()
            }
            Some(Domain::Range(low, high)) => vec![low.to_string(), high.to_string()],
            None => Vec::new(),
        };
        let detail = format!("value of {}", line.behind(2));
        let mut all: Vec<_> =
            labels.into_iter().map(|label| name(label, SymbolKind::Value, &detail)).collect();
        all.extend(self.visible(line, |other| match (domain, domain_of(other)) {
            (Some(Domain::Range(..)), Some(Domain::Range(..))) => true,
            (one, same) => one == same && other != variable,
        }));
        all
    }

    /// The variables that a line can read, as it would write them.
    fn visible(&self, line: &Line, fits: impl Fn(VarId) -> bool) -> Vec<Completion> {
        let Some(agent) = line.agent else {
            let count: usize = self.agents().map(|agent| self.variables(agent).domains.len()).sum();
            if count > QUALIFIED {
                return self.agent_names();
            }
            return self.agents().flat_map(|agent| self.variables_of(agent, true, &fits)).collect();
        };
        let mut all = self.variables_of(agent, false, &fits);
        if agent != ENVIRONMENT {
            all.extend(self.variables_of(ENVIRONMENT, true, |it| self.sees(agent, it) && fits(it)));
        }
        all
    }

    fn variables_of(
        &self,
        agent: AgentId,
        qualified: bool,
        fits: impl Fn(VarId) -> bool,
    ) -> Vec<Completion> {
        let table = self.variables(agent);
        let fitting = table.names.iter().filter(|&(index, _)| fits(VarId(agent, index)));
        let complete = |(index, bare): (u32, &str)| {
            let label =
                if qualified { self.qualified(VarId(agent, index)) } else { bare.to_owned() };
            name(label, SymbolKind::Variable, type_name(table.domains[index as usize].as_ref()))
        };
        fitting.map(complete).collect()
    }

    fn action_names(&self, agent: AgentId) -> Vec<Completion> {
        names(
            self.actions(agent),
            SymbolKind::Action,
            &format!("action of {}", self.agent_name(agent)),
        )
    }

    fn agent_names(&self) -> Vec<Completion> {
        self.agents().map(|it| name(self.agent_name(it), SymbolKind::Component, "agent")).collect()
    }
}
