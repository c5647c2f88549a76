//! What a text means.

use gainsay_base::decode;
use gainsay_ispl::model::Condition::{And, Compare, Constant, Does, Is, Not, Or, Same, Xor};
use gainsay_ispl::model::{
    Arithmetic, Comparison, Condition, Domain, Formula, Knower, Model, Number, Place, Quantifier,
    Query, Semantics, Temporal, Value, VarId,
};

use crate::{LIFT, LOCKER, changed, open, slice, with_formulas};

fn model(text: &str) -> Model {
    decode(open(text).plan().unwrap().model.json().get()).unwrap()
}

fn formula(text: &str) -> Formula {
    let properties = open(LOCKER).parse_properties(text).unwrap();
    decode::<Query>(properties[0].query.json().get()).unwrap().formula
}

fn condition(text: &str) -> Condition {
    model(&changed("Customer.happy = true", text)).propositions[1].condition.clone()
}

#[test]
fn agents() {
    let model = model(LOCKER);
    let [environment, courier, customer] = &model.agents[..] else { panic!() };
    assert_eq!(environment.variables[1].domain, Domain::Range(0, 3));
    assert_eq!(environment.observes, []);
    assert_eq!(courier.observes, [VarId(0, 0), VarId(0, 2)]);
    assert_eq!(customer.observes, [VarId(0, 0)]);
    assert_eq!(courier.red, Some(And(vec![Is(VarId(1, 0), 2), Is(VarId(0, 0), 0)])));
    assert_eq!(courier.protocol[0].actions, [0, 2]);
    assert_eq!(courier.protocol[2].condition, None);
    assert_eq!(environment.evolution[0].condition, Does(1, 1));
    assert_eq!(
        environment.evolution[0].assignments,
        [(0, Value::Label(1)), (2, Value::Truth(Constant(true)))]
    );
    assert_eq!(customer.evolution[1].assignments, [(1, Value::Copy(VarId(0, 0)))]);
    assert_eq!(model.groups[0].members, [1, 2]);
    assert_eq!(model.fairness, [Formula::Proposition(1)]);
}

#[test]
fn a_value_of_the_environment_may_have_its_name_in_front() {
    assert_eq!(
        model(&changed("door = shut and tries", "door = Environment.shut and tries")),
        model(LOCKER)
    );
}

#[test]
fn a_missing_environment_is_an_empty_one() {
    let model = model(LIFT);
    assert_eq!(model.semantics, Semantics::SingleAssignment);
    assert_eq!((model.agents[0].name.as_str(), model.agents[0].actions.len()), ("Environment", 0));
    assert_eq!(model.agents[1].variables[0].domain, Domain::Range(-1, 2));
}

#[test]
fn conditions() {
    let (full, happy, tries) = (VarId(0, 2), VarId(2, 2), VarId(2, 0));
    let not = |condition| Not(Box::new(condition));
    assert_eq!(condition("Customer.happy = false"), Is(happy, 0));
    assert_eq!(condition("false <> Customer.happy"), Is(happy, 1));
    assert_eq!(
        condition("Customer.happy = Environment.full"),
        not(Xor(vec![Is(happy, 1), Is(full, 1)]))
    );
    assert_eq!(condition("shut <> Customer.saw"), not(Is(VarId(2, 1), 1)));
    assert_eq!(condition("(Customer.saw = shut) = false"), not(Is(VarId(2, 1), 1)));
    assert_eq!(condition("Customer.saw = Environment.door"), Same(VarId(2, 1), VarId(0, 0)));
    assert_eq!(
        condition("true or !Customer.happy = true and false"),
        Or(vec![Constant(true), And(vec![not(Is(happy, 1)), Constant(false)])])
    );
    assert_eq!(
        condition("true | false ^ ~true & false"),
        condition("(true | false) ^ ((~true) & false)")
    );
    let product = Number::Chain(
        Box::new(Number::Constant(2)),
        vec![(Arithmetic::Divide, Number::Constant(-3))],
    );
    let sum = vec![(Arithmetic::Subtract, product), (Arithmetic::Add, Number::Constant(1))];
    assert_eq!(
        condition("Customer.tries - 2 / -3 + 1 >= 0"),
        Compare(
            Box::new(Number::Chain(Box::new(Number::Variable(tries)), sum)),
            Comparison::AtLeast,
            Box::new(Number::Constant(0))
        )
    );
}

#[test]
fn precedence_is_the_textbook_one() {
    for (written, meant) in [
        ("AG p -> q", "(AG p) -> q"),
        ("p -> q -> p", "p -> (q -> p)"),
        ("p -> q -> !p -> q", "p -> ((q and !p) -> q)"),
        ("!p or q and p", "(!p) or (q and p)"),
        ("A(p and q U q -> p)", "A((p and q) U (q -> p))"),
        ("<both>X p and q", "(<both>X p) and q"),
        ("LTL !p U q", "LTL (!p) U q"),
        ("LTL p U q U p", "LTL (p U q) U p"),
        ("LTL G p and q U F p", "LTL (G p) and (q U (F p))"),
        ("CTL* E(F p and G q)", "CTL* E((F p) and (G q))"),
        ("CTL* A G F p -> E X q", "CTL* (A(G(F p))) -> (E(X q))"),
        ("AG Customer.tries + 1 > 2 or p", "(AG ((Customer.tries + 1) > 2)) or p"),
    ] {
        let spelt = |text: &str| formula(&text.replace('p', "stored").replace('q', "served"));
        assert_eq!(spelt(written), spelt(meant), "{written}");
    }
}

#[test]
fn knowledge_of_a_path_is_knowledge_of_all_paths() {
    let all = |formula| Formula::Paths(Quantifier::All, Box::new(formula));
    let eventually = Formula::Path(Box::new(Temporal::Eventually(Formula::Proposition(1))));
    let knows = Formula::Knows(Knower::Agent(1), Box::new(all(eventually)));
    assert_eq!(formula("LTL K(Courier, F served)"), all(knows));
}

#[test]
fn operators_can_be_names() {
    let text = with_formulas("AG (F -> K(K, EF F)) and <G>G F and K.GreenStates; LTL F F U X F;");
    let renamed = text.replace("served", "F").replace("Courier", "K").replace("both", "G");
    let text = with_formulas(
        "AG (served -> K(Courier, EF served)) and <both>G served and Courier.GreenStates;
        LTL F served U X served;",
    );
    let keys = |text| {
        open(text).plan().unwrap().properties.iter().map(|it| it.query.key()).collect::<Vec<_>>()
    };
    assert_eq!(keys(&renamed), keys(&text));
    assert!(open(&renamed).parse_properties("<G>F").is_err());
}

#[test]
fn the_first_variable_or_agent_and_the_last_proposition_or_group_count() {
    let text = changed("pin : 0..3;", "pin : 0..3; pin : boolean;").replace(
        "\nEvaluation",
        "Agent Courier Vars: x : boolean; end Vars Actions = {a}; Protocol: Other : {a};
        end Protocol Evolution: end Evolution end Agent Evaluation",
    );
    assert_eq!(model(&text), model(LOCKER));
    let text = changed("end Evaluation", "stored if true; end Evaluation")
        .replace("end Groups", "both = {Courier}; end Groups");
    let query = open(&text).parse_properties("<both>X stored").unwrap()[0].query.json();
    let expected = Formula::Strategic(1, Box::new(Temporal::Next(Formula::Proposition(2))));
    assert_eq!(decode::<Query>(query.get()).unwrap().formula, expected);
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let key = |text: &str| {
        assert_eq!(open(text).diagnostics(), []);
        open(text).plan().unwrap().model.key()
    };
    for text in [
        format!("\u{feff}{LOCKER}"),
        LOCKER.replace('\n', "\r\n"),
        LOCKER.replace('\n', "\r"),
        LOCKER.replace("  ", "\t"),
        LOCKER.replace('\n', " -- größer 😀; end Vars \u{2028} x\n"),
        LOCKER.replace("end ", "end\n").replace("Agent ", "Agent -- who?\n"),
        LOCKER[LOCKER.find("Agent").unwrap()..].replace('\n', " ").trim_end().to_owned(),
    ] {
        assert_eq!(key(&text), key(LOCKER));
    }
}

#[test]
fn places() {
    let document = open(LOCKER);
    let text = |place: Place| document.locate(place.into()).map(|span| slice(&*document, span));
    for (place, expected) in [
        (Place::Agent(2), "Customer"),
        (Place::Variable(VarId(0, 1)), "pin : 0..3"),
        (Place::Action(1, 1), "leave"),
        (Place::Protocol(1), "Protocol"),
        (Place::ProtocolLine(1, 2), "Other : {wait};"),
        (Place::EvolutionLine(1, 1), "stage = gone if Action = leave;"),
        (Place::RedStates(1), "stage = gone and Environment.door = open"),
        (Place::Proposition(1), "served"),
        (Place::InitStates, "InitStates"),
        (Place::Fairness(0), "served;"),
    ] {
        assert_eq!(text(place).unwrap(), expected);
    }
    for place in [
        Place::Agent(9),
        Place::Variable(VarId(9, 0)),
        Place::EvolutionLine(1, 2),
        Place::RedStates(2),
    ] {
        assert_eq!(text(place), None);
    }
}

#[test]
fn properties_on_their_own() {
    let document = open(LOCKER);
    let text = "AG  -- why\n served; LTL F stored";
    let properties = document.parse_properties(text).unwrap();
    let written: Vec<_> =
        properties.iter().map(|it| (it.text.as_str(), &text[it.span.range()])).collect();
    assert_eq!(written, [("AG served", "AG  -- why\n served"), ("LTL F stored", "LTL F stored")]);
    let error = |text| {
        let error = document.parse_properties(text).unwrap_err().remove(0);
        (error.span.range(), error.message)
    };
    assert_eq!(
        error("EF sevred"),
        (3..9, "there is no proposition `sevred`; did you mean `served`?".into())
    );
    assert_eq!(error("served and"), (7..10, "expected a formula after `and`".into()));
    assert_eq!(error(" "), (0..0, "expected a formula".into()));
    assert_eq!(error("served; end Formulae"), (8..11, "`end` does not belong in a formula".into()));
}
