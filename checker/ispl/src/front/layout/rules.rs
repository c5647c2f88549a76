//! Checks that the right sections are there, in the right order.

use gainsay_base::{Diagnostic, Edit, Span};

use super::{Agent, Block, Layout, Pieces};
use crate::front::check::extension;
use crate::front::syntax::token::is_reserved_by_mcmas;
use crate::front::syntax::{Role, Section};
use crate::model::ENVIRONMENT;

pub(super) fn check(layout: &mut Layout, pieces: Pieces) {
    let mut rules = Rules { layout, pieces, found: Vec::new() };
    rules.file();
    for agent in rules.layout.agents.iter().filter(|agent| !agent.pieces.is_empty()) {
        rules.agent(agent);
    }
    for block in &rules.layout.blocks {
        rules.block(block);
    }
    let found = rules.found;
    // If the file ends among the agents, more of them may have been meant.
    layout.damaged |= layout.blocks.last().is_none_or(|block| block.section < Section::Evaluation);
    layout.diagnostics.extend(found);
}

struct Rules<'a> {
    layout: &'a Layout,
    pieces: Pieces<'a>,
    found: Vec<Diagnostic>,
}

fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("structure", span, message)
}

impl Rules<'_> {
    fn file(&mut self) {
        let layout = self.layout;
        let Some(last) = self.pieces.list.iter().rposition(|piece| piece.role != Role::Blank)
        else {
            let message = "there is no model here; an ISPL file starts with `Agent` and a name";
            return self.found.push(error(Span::default(), message));
        };
        let agents = layout.agents.iter().filter(|agent| !agent.pieces.is_empty());
        let mut parts: Vec<_> = agents.map(|agent| (agent.pieces.start, Section::Agent)).collect();
        parts.extend(layout.blocks_of(None).map(|block| (block.pieces.start, block.section)));
        parts.sort_unstable();
        self.order(&parts);

        let environment = &layout.agents[ENVIRONMENT as usize].pieces;
        let first_agent = parts.iter().find(|(_, section)| *section == Section::Agent);
        if !environment.is_empty() && first_agent.is_some_and(|it| it.0 != environment.start) {
            let span = self.pieces.last(environment.start);
            self.found.push(error(span, "the Environment must come before the other agents"));
        }
        if layout.damaged {
            return;
        }
        if layout.live == 1 {
            let next = parts.iter().find(|(_, section)| *section > Section::Agent);
            let span = self.pieces.first(next.map_or(last, |&(piece, _)| piece));
            self.found.push(error(span, "a model needs an agent other than the Environment"));
        }
        let required = [Section::Evaluation, Section::InitStates, Section::Formulae];
        self.require(&parts, &required, None, last);
    }

    fn agent(&mut self, agent: &Agent) {
        let blocks = &self.layout.blocks[agent.blocks.clone()];
        let parts: Vec<_> =
            blocks.iter().map(|block| (block.pieces.start, block.section)).collect();
        self.order(&parts);
        if agent.name.is_empty() {
            return;
        }
        let (name, is_environment) =
            (self.pieces.last(agent.pieces.start), agent.name == "Environment");
        if is_reserved_by_mcmas(&agent.name) {
            self.found.push(extension(name, format!("`{}` as a name", agent.name)));
        }
        for &(piece, section) in &parts {
            let message = match (section, is_environment) {
                (Section::Obsvars, false) => "only the Environment has `Obsvars`",
                (Section::Lobsvars, true) => {
                    "the Environment sees its own variables without `Lobsvars`"
                }
                _ => continue,
            };
            self.found.push(error(self.pieces.first(piece), message));
        }
        if agent.damaged {
            return;
        }
        let required = [Section::Actions, Section::Protocol, Section::Evolution];
        self.require(&parts, &required, Some(agent.pieces.end - 1), agent.pieces.end - 1);
        if is_environment {
            return;
        }
        let is_empty =
            |section| blocks.iter().find(|it| it.section == section).map(|it| it.lines.is_empty());
        if is_empty(Section::Vars).unwrap_or(true) {
            self.found.push(extension(name, "an agent without variables"));
        } else if is_empty(Section::Evolution) == Some(true) {
            self.found.push(extension(name, "an agent without evolution lines"));
        }
        if let Some(block) =
            blocks.iter().find(|it| it.section == Section::Protocol && it.lines.is_empty())
        {
            let message = format!("`{}` could never act; its protocol needs a line", agent.name);
            self.found.push(error(self.pieces.first(block.pieces.start), message));
        }
    }

    fn block(&mut self, block: &Block) {
        let (keyword, heading) = (block.section.keyword(), self.pieces.first(block.pieces.start));
        let mut but_last = block.lines.start..block.lines.end.saturating_sub(1);
        match block.section {
            Section::InitStates if block.lines.is_empty() => {
                self.found.push(error(heading, "`InitStates` needs a condition"));
            }
            Section::Evaluation | Section::Formulae if block.lines.is_empty() => {
                self.found.push(extension(heading, format!("an empty `{keyword}` section")));
            }
            Section::InitStates | Section::RedStates => {
                let join = if block.section == Section::InitStates { "and" } else { "or" };
                for line in but_last.filter(|line| !self.layout.muted.contains(&(line + 1))) {
                    let span = self.pieces.last(line);
                    let message = format!(
                        "`{keyword}` is one condition, so only its last line ends with `;`"
                    );
                    let fix = Edit::replace(span, format!(" {join}"));
                    self.found
                        .push(error(span, message).with_fix(format!("Change to `{join}`"), [fix]));
                }
            }
            Section::Protocol => {
                if let Some(line) =
                    but_last.find(|&line| self.pieces.list[line].role == Role::Other)
                {
                    let message = "`Other` must be the last line of the protocol";
                    self.found.push(error(self.pieces.first(line), message));
                }
            }
            _ => {}
        }
    }

    /// Each part is the first piece of a section, and the section.
    fn order(&mut self, parts: &[(usize, Section)]) {
        for pair in parts.windows(2) {
            let [(_, before), (piece, section)] = *pair else { continue };
            let (keyword, other) = (section.keyword(), before.keyword());
            let message = if section < before {
                format!("`{keyword}` must come before `{other}`")
            } else if section == before && section != Section::Agent {
                format!("there is already a `{keyword}` section")
            } else {
                continue;
            };
            self.found.push(error(self.pieces.first(piece), message));
        }
    }

    /// Reports missing sections at the next one, else at the `end`, else at the `last` piece.
    fn require(
        &mut self,
        parts: &[(usize, Section)],
        required: &[Section],
        end: Option<usize>,
        last: usize,
    ) {
        for &section in required.iter().filter(|&&section| parts.iter().all(|it| it.1 != section)) {
            let keyword = section.keyword();
            let Some(next) = parts.iter().find(|it| it.1 > section).map(|it| it.0).or(end) else {
                let message = format!("the file ends before its `{keyword}` section");
                return self.found.push(error(self.pieces.last(last), message));
            };
            let (span, new_line) = (self.pieces.first(next), self.pieces.new_line(next));
            let text = if section.is_statement() {
                format!("{keyword} = {{none}};{new_line}")
            } else {
                format!("{keyword}{}{new_line}end {keyword}{new_line}", section.colon())
            };
            let error = error(span, format!("expected the `{keyword}` section before this line"));
            self.found.push(
                error.with_fix(format!("Insert `{keyword}`"), [Edit::insert(span.start, text)]),
            );
        }
    }
}
